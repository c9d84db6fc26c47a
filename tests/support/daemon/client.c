/* A blocking client with no retries and no fallback, so that a test sees what the daemon did. */
#include "tests/support/daemon/harness.h"

#include "protocol/location.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>

enum { SOLE_ID = 0x7fffffff };

int client_try_connect(const char *socket_path)
{
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct timeval patience = {.tv_sec = WAIT_LIMIT_SECONDS};
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    if (protocol_connect(fd, socket_path) != 0) {
        close(fd);
        return -1;
    }
    return fd;
}

int client_connect(const char *socket_path)
{
    int fd;
    wait_until((fd = client_try_connect(socket_path)) >= 0);
    return fd;
}

void client_write(int fd, const void *data, size_t size)
{
    ck_assert_int_eq(send(fd, data, size, MSG_NOSIGNAL), size);
}

TestBytes client_frame(uint32_t id, ProtocolRequest request)
{
    size_t head_size = protocol_request_size(&request);
    TestBytes frame = {test_alloc(head_size + request.code.size), head_size + request.code.size};
    protocol_encode_request((uint8_t *)frame.data, id, &request);
    if (request.code.size > 0) {
        memcpy(frame.data + head_size, request.code.data, request.code.size);
    }
    return frame;
}

void client_send(int fd, uint32_t id, ProtocolRequest request)
{
    TestBytes frame = client_frame(id, request);
    client_write(fd, frame.data, frame.size);
}

void client_send_command(int fd, uint32_t id, ProtocolType type)
{
    uint8_t frame[PROTOCOL_HEADER_SIZE];
    protocol_encode_header(frame, &(ProtocolHeader){.type = type, .id = id});
    client_write(fd, frame, sizeof frame);
}

void client_send_copies(int fd, TestBytes frame, size_t count)
{
    char *pipeline = test_alloc(count * frame.size);
    for (size_t i = 0; i < count; i++) {
        memcpy(pipeline + i * frame.size, frame.data, frame.size);
    }
    client_write(fd, pipeline, count * frame.size);
}

static void *read_exactly(int fd, size_t size)
{
    void *data = test_alloc(size);
    ck_assert_int_eq(size ? recv(fd, data, size, MSG_WAITALL) : 0, size);
    return data;
}

Reply client_receive(int fd)
{
    Reply reply = {0};
    ck_assert(!protocol_decode_header(read_exactly(fd, PROTOCOL_HEADER_SIZE), &reply.header));
    reply.body = (ProtocolBytes){read_exactly(fd, reply.header.size), reply.header.size};
    ProtocolBytes text = protocol_text("");
    if (reply.header.type == PROTOCOL_RESULT) {
        ck_assert(protocol_decode_result(reply.body, &reply.result));
        text = reply.result.reason;
    } else if (reply.header.type == PROTOCOL_ERROR) {
        ck_assert(protocol_decode_error(reply.body, &reply.error, &text));
    }
    reply.text = test_format("%.*s", (int)text.size, (const char *)text.data);
    return reply;
}

static Reply receive_sole_reply(int fd)
{
    Reply reply = client_receive(fd);
    ck_assert_uint_eq(reply.header.id, SOLE_ID);
    return reply;
}

Reply client_ask(int fd, ProtocolRequest request)
{
    client_send(fd, SOLE_ID, request);
    return receive_sole_reply(fd);
}

Reply client_command(int fd, ProtocolType type)
{
    client_send_command(fd, SOLE_ID, type);
    return receive_sole_reply(fd);
}

static ProtocolStat find_stat(ProtocolBytes statistics, const char *name)
{
    for (ProtocolStat stat; protocol_next_stat(&statistics, &stat);) {
        if (protocol_is_text(stat.name, name)) {
            return stat;
        }
    }
    return (ProtocolStat){.number = UINT64_MAX};
}

uint64_t stat_number(ProtocolBytes statistics, const char *name)
{
    return find_stat(statistics, name).number;
}

static ProtocolBytes ask_for_statistics(int fd)
{
    Reply reply = client_command(fd, PROTOCOL_STATS);
    ck_assert_int_eq(reply.header.type, PROTOCOL_STATISTICS);
    return reply.body;
}

uint64_t client_stat(int fd, const char *name)
{
    return stat_number(ask_for_statistics(fd), name);
}

ProtocolBytes client_application(int fd, const char *name)
{
    ProtocolBytes body = ask_for_statistics(fd);
    for (ProtocolStat stat; protocol_next_stat(&body, &stat);) {
        if (stat.row.data && protocol_is_text(find_stat(stat.row, "name").text, name)) {
            return stat.row;
        }
    }
    return (ProtocolBytes){0};
}

void client_expect_end(int fd)
{
    char byte;
    ssize_t got = recv(fd, &byte, 1, 0);
    ck_assert(got == 0 || (got < 0 && errno == ECONNRESET));
}
