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
    PARTS_PER_WRITE = 256,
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

/* Writes until the socket is full, and returns how many bytes it took. */
static size_t write_parts(Stream *stream, const struct iovec *parts, size_t count)
{
    size_t total = 0;
    while (count > 0 && !stream->broken) {
        size_t batch = count < PARTS_PER_WRITE ? count : PARTS_PER_WRITE;
        struct msghdr message = {.msg_iov = (struct iovec *)parts, .msg_iovlen = batch};
        ssize_t sent = sendmsg(stream->fd, &message, MSG_NOSIGNAL);
        if (sent < 0) {
            stream->broken = errno != EAGAIN && errno != EINTR;
            return total;
        }
        total += (size_t)sent;
        for (; batch > 0; batch--, count--, parts++) {
            if ((size_t)sent < parts->iov_len) {
                return total;
            }
            sent -= (ssize_t)parts->iov_len;
        }
    }
    return total;
}

/* Copies the parts to the output buffer, except their first `skip` bytes. */
static void keep_parts(Stream *stream, const struct iovec *parts, size_t count, size_t skip)
{
    for (size_t i = 0; i < count && !stream->broken; i++) {
        size_t size = parts[i].iov_len;
        if (skip < size) {
            const uint8_t *data = parts[i].iov_base;
            stream->broken = !buffer_append(&stream->out, data + skip, size - skip);
        }
        skip -= skip < size ? skip : size;
    }
}

static struct iovec waiting_output(const Stream *stream)
{
    return (struct iovec){stream->out.data + stream->out.start, buffer_size(&stream->out)};
}

/* Writes the output buffer and then the parts. Returns how many bytes of the parts went. */
static size_t write_through(Stream *stream, const struct iovec *parts, size_t count)
{
    struct iovec first[PARTS_PER_WRITE];
    first[0] = waiting_output(stream);
    size_t waiting = first[0].iov_len;
    size_t first_size = waiting;
    size_t taken = 0;
    for (; taken < count && taken + 1 < PARTS_PER_WRITE; taken++) {
        first[taken + 1] = parts[taken];
        first_size += parts[taken].iov_len;
    }
    size_t sent = write_parts(stream, first, taken + 1);
    if (sent == first_size) {
        sent += write_parts(stream, parts + taken, count - taken);
    }
    size_t sent_of_buffer = sent < waiting ? sent : waiting;
    buffer_consume(&stream->out, sent_of_buffer);
    return sent - sent_of_buffer;
}

void stream_send(Stream *stream, ProtocolBytes head, StoreParts tail)
{
    stream->broken = stream->broken || !buffer_append(&stream->out, head.data, head.size);
    bool large = tail.size > LARGEST_COPIED && !stream->broken;
    size_t sent = large ? write_through(stream, tail.parts, tail.count) : 0;
    keep_parts(stream, tail.parts, tail.count, sent);
}

void stream_send_bytes(Stream *stream, ProtocolBytes head, ProtocolBytes tail)
{
    struct iovec part = {(void *)tail.data, tail.size};
    stream_send(stream, head, (StoreParts){&part, 1, tail.size});
}

void stream_flush(Stream *stream)
{
    if (buffer_size(&stream->out) > 0) {
        struct iovec part = waiting_output(stream);
        buffer_consume(&stream->out, write_parts(stream, &part, 1));
    }
}
