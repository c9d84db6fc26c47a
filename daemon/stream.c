/* Buffered frames over a socket. */
#include "daemon/stream.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    SOCKET_BUFFER_SIZE = 1 << 20, /* the kernel grants what its own limit allows */
    LEAST_READ = 128 << 10,
    MOST_READ = 1 << 20, /* memory follows the bytes that came, not the size a header announces */
    LARGEST_COPIED = 16 << 10, /* up to here, a copy costs less than a system call */
};

void stream_init(Stream *stream, int fd)
{
    *stream = (Stream){.fd = fd};
    int size = SOCKET_BUFFER_SIZE;
    setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &size, sizeof size);
}

void stream_destroy(Stream *stream)
{
    close(stream->fd);
    buffer_free(&stream->in);
    buffer_free(&stream->out);
    *stream = (Stream){.fd = -1, .ended = true, .broken = true};
}

void stream_trim(Stream *stream)
{
    buffer_trim(&stream->in);
    buffer_trim(&stream->out);
}

/* How many more bytes the front frame is known to need. At 0, `frame` is filled. */
static size_t missing_bytes(const Stream *stream, Frame *frame)
{
    size_t held = buffer_size(&stream->in);
    if (held < PROTOCOL_HEADER_SIZE) {
        return PROTOCOL_HEADER_SIZE - held;
    }
    const uint8_t *front = stream->in.data + stream->in.start;
    frame->error = protocol_decode_header(front, &frame->header);
    size_t size = frame->error ? 0 : frame->header.size;
    frame->body = (ProtocolBytes){front + PROTOCOL_HEADER_SIZE, size};
    return held < PROTOCOL_HEADER_SIZE + size ? PROTOCOL_HEADER_SIZE + size - held : 0;
}

bool stream_peek(const Stream *stream, Frame *frame)
{
    return missing_bytes(stream, frame) == 0;
}

void stream_consume(Stream *stream, const Frame *frame)
{
    buffer_consume(&stream->in, PROTOCOL_HEADER_SIZE + frame->body.size);
}

void stream_receive(Stream *stream)
{
    Frame frame;
    for (size_t missing; !stream->ended && (missing = missing_bytes(stream, &frame)) > 0;) {
        size_t wanted = missing < LEAST_READ ? LEAST_READ : missing;
        wanted = wanted < MOST_READ ? wanted : MOST_READ;
        if (!buffer_reserve(&stream->in, wanted)) {
            stream->ended = true;
            return;
        }
        ssize_t got = recv(stream->fd, stream->in.data + stream->in.end, wanted, 0);
        if (got > 0) {
            stream->in.end += (size_t)got;
        } else if (got < 0 && errno == EAGAIN) {
            return;
        } else if (got == 0 || errno != EINTR) {
            stream->ended = true;
        }
    }
}

/* Writes the output buffer and then `tail`, as far as the socket takes them. Returns the rest. */
static ProtocolBytes write_through(Stream *stream, ProtocolBytes tail)
{
    size_t waiting = buffer_size(&stream->out);
    struct iovec parts[] = {{stream->out.data + stream->out.start, waiting},
                            {(void *)tail.data, tail.size}};
    ssize_t sent =
        sendmsg(stream->fd, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL);
    if (sent < 0) {
        stream->broken = errno != EAGAIN && errno != EINTR;
        return tail;
    }
    if ((size_t)sent <= waiting) {
        buffer_consume(&stream->out, (size_t)sent);
        return tail;
    }
    buffer_consume(&stream->out, waiting);
    size_t of_tail = (size_t)sent - waiting;
    return (ProtocolBytes){(const uint8_t *)tail.data + of_tail, tail.size - of_tail};
}

void stream_append(Stream *stream, ProtocolBytes bytes)
{
    stream->broken = stream->broken || !buffer_append(&stream->out, bytes.data, bytes.size);
}

void stream_send(Stream *stream, ProtocolBytes head, ProtocolBytes tail)
{
    stream_append(stream, head);
    if (tail.size > LARGEST_COPIED && !stream->broken) {
        tail = write_through(stream, tail);
    }
    stream_append(stream, tail);
}

void stream_flush(Stream *stream)
{
    if (buffer_size(&stream->out) > 0 && !stream->broken) {
        write_through(stream, (ProtocolBytes){0});
    }
}
