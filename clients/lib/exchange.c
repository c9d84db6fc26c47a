/*
 * The library's only reading and writing. It reads while it writes, because the daemon stops
 * listening to a client that leaves replies unread.
 */
#include "clients/lib/exchange.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

typedef struct Transfer {
    Exchange *exchange;
    Connection *connection;
    Attempt *attempt;
    uint8_t header[PROTOCOL_HEADER_SIZE];
    Frame frame;    /* being received; it has a body once its header is whole */
    uint8_t *place; /* where the next byte of the header or body goes */
    size_t missing; /* bytes until that header or body is whole */
} Transfer;

static bool would_block(void)
{
    return errno == EAGAIN || errno == EINTR;
}

static void send_some(Exchange *exchange, int fd)
{
    struct msghdr message = {
        .msg_iov = exchange->unsent,
        .msg_iovlen = exchange->unsent_count < IOV_MAX ? exchange->unsent_count : IOV_MAX,
    };
    ssize_t sent = sendmsg(fd, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent < 0 && !would_block()) {
        /* Read on: the daemon may have said why it hung up. */
        shutdown(fd, SHUT_WR);
        exchange->unsent_count = 0;
    }
    size_t left = sent > 0 ? (size_t)sent : 0;
    for (; exchange->unsent_count > 0; exchange->unsent++, exchange->unsent_count--) {
        struct iovec *piece = exchange->unsent;
        if (piece->iov_len > left) {
            piece->iov_base = (char *)piece->iov_base + left;
            piece->iov_len -= left;
            break;
        }
        left -= piece->iov_len;
    }
}

bool exchange_refusal(const Frame *frame, Attempt *attempt)
{
    ProtocolError error = PROTOCOL_OK;
    ProtocolBytes message;
    if (frame->header.type != PROTOCOL_ERROR ||
        !protocol_decode_error(frame_body(frame), &error, &message))
        return attempt_bad_reply(attempt);
    if (message.size == 0)
        message = protocol_text(protocol_error_text(error));
    return attempt_fail(attempt, SPVCACHE_FAILED, 0, "the daemon refused: %.*s", (int)message.size,
                        (const char *)message.data);
}

static void expect_header(Transfer *transfer)
{
    free(transfer->frame.body);
    transfer->frame.body = NULL;
    transfer->place = transfer->header;
    transfer->missing = sizeof transfer->header;
}

static bool finish_header(Transfer *transfer)
{
    Frame *frame = &transfer->frame;
    ProtocolError error = protocol_decode_header(transfer->header, &frame->header);
    if (error == PROTOCOL_BAD_VERSION)
        return attempt_fail(
            transfer->attempt, SPVCACHE_FAILED, 0,
            "the daemon speaks another version of the protocol than this client's %d",
            PROTOCOL_VERSION);
    if (error != PROTOCOL_OK)
        return attempt_fail(transfer->attempt, SPVCACHE_FAILED, 0,
                            "the daemon's reply is malformed: %s", protocol_error_text(error));
    transfer->missing = frame->header.size;
    transfer->place = frame->body = malloc(transfer->missing + 1);
    return frame->body || attempt_out_of_memory(transfer->attempt);
}

static bool finish_body(Transfer *transfer)
{
    Exchange *exchange = transfer->exchange;
    Frame *frame = &transfer->frame;
    if (frame->header.id == 0 || exchange->awaited == 0)
        return exchange_refusal(frame, transfer->attempt);
    if (!exchange->receive(exchange->context, frame, transfer->attempt))
        return false;
    exchange->awaited--;
    expect_header(transfer);
    return true;
}

/* Accounts for `size` bytes that have been put in place. */
static bool advance(Transfer *transfer, size_t size)
{
    transfer->place += size;
    transfer->missing -= size;
    while (transfer->missing == 0)
        if (!(transfer->frame.body ? finish_body(transfer) : finish_header(transfer)))
            return false;
    return true;
}

/* One call fills what is missing in place, and takes whatever follows it into the buffer. */
static bool receive_some(Transfer *transfer)
{
    Connection *connection = transfer->connection;
    struct iovec pieces[] = {{transfer->place, transfer->missing},
                             {connection->buffer, sizeof connection->buffer}};
    struct msghdr message = {.msg_iov = pieces, .msg_iovlen = 2};
    ssize_t received = recvmsg(connection->fd, &message, MSG_DONTWAIT);
    if (received < 0 && would_block())
        return true;
    if (received <= 0)
        return attempt_fail(transfer->attempt, SPVCACHE_UNAVAILABLE, 0,
                            "the daemon closed the connection before it answered");

    size_t left = (size_t)received;
    const uint8_t *buffered = NULL;
    while (left > 0) {
        size_t size = left < transfer->missing ? left : transfer->missing;
        if (buffered)
            memcpy(transfer->place, buffered, size);
        buffered = buffered ? buffered + size : connection->buffer;
        left -= size;
        if (!advance(transfer, size))
            return false;
    }
    return true;
}

static bool step(Transfer *transfer)
{
    Exchange *exchange = transfer->exchange;
    struct pollfd watch = {.fd = transfer->connection->fd, .events = POLLIN};
    int remaining = attempt_remaining_ms(transfer->attempt);
    /* Even past the deadline, so that the daemon has the result next time. */
    if (exchange->unsent_count > 0)
        send_some(exchange, watch.fd);
    if (remaining == 0)
        return attempt_time_out(transfer->attempt);
    if (exchange->unsent_count > 0)
        watch.events |= POLLOUT;
    if (poll(&watch, 1, remaining) < 0 && !would_block())
        return attempt_fail(transfer->attempt, SPVCACHE_FAILED, errno, "cannot wait for a reply");
    return (watch.revents & ~POLLOUT) == 0 || receive_some(transfer);
}

bool exchange_run(Exchange *exchange, Connection *connection, Attempt *attempt)
{
    Transfer transfer = {.exchange = exchange, .connection = connection, .attempt = attempt};
    expect_header(&transfer);
    bool going = true;
    while (going && exchange->awaited > 0)
        going = step(&transfer);
    /* Anything left over would be taken for a part of the next exchange. */
    bool in_step = transfer.place == transfer.header && exchange->unsent_count == 0;
    free(transfer.frame.body);
    return going && (in_step || attempt_bad_reply(attempt));
}
