/* Blocking sends and checked receives. */
#include "bench/support/wire.h"

#include "bench/support/bench.h"
#include "protocol/location.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static char inbox[4 << 20];

void wire_widen(int fd)
{
    int size = 1 << 20;
    setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &size, sizeof size);
}

int wire_try_connect(const char *path)
{
    struct sockaddr_un address;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0 || !protocol_socket_address(path, &address) ||
        connect(fd, (struct sockaddr *)&address, sizeof address) != 0) {
        int error = errno;
        if (fd >= 0) {
            close(fd);
        }
        errno = error;
        return -1;
    }
    wire_widen(fd);
    return fd;
}

int wire_connect(const char *path)
{
    int fd = wire_try_connect(path);
    if (fd < 0) {
        bench_fail("cannot connect to %s: %s", path, strerror(errno));
    }
    return fd;
}

void wire_send(int fd, TestBytes bytes)
{
    if (send(fd, bytes.data, bytes.size, MSG_NOSIGNAL) != (ssize_t)bytes.size) {
        bench_fail("cannot send: %s", strerror(errno));
    }
}

bool wire_try_receive(int fd, void *data, size_t size)
{
    return size == 0 || recv(fd, data, size, MSG_WAITALL) == (ssize_t)size;
}

static void receive(int fd, TestBytes room, size_t offset, size_t size)
{
    if (offset + size > room.size || !wire_try_receive(fd, room.data + offset, size)) {
        bench_fail("a reply was cut short or is too long");
    }
}

static void check_inbox(TestBytes reply)
{
    if (memcmp(inbox, reply.data, reply.size) != 0) {
        bench_fail("a reply is not the expected one");
    }
}

void wire_expect(int fd, TestBytes reply)
{
    receive(fd, (TestBytes){inbox, sizeof inbox}, 0, reply.size);
    check_inbox(reply);
}

double wire_time(int fd, const Exchange *exchange)
{
    double start = bench_now();
    wire_send(fd, exchange->request);
    receive(fd, (TestBytes){inbox, sizeof inbox}, 0, exchange->reply.size);
    double microseconds = (bench_now() - start) * 1e6;
    check_inbox(exchange->reply);
    return microseconds;
}

TestBytes wire_receive_result_into(int fd, TestBytes room, ProtocolResult *result)
{
    ProtocolHeader header;
    receive(fd, room, 0, PROTOCOL_HEADER_SIZE);
    if (protocol_decode_header((const uint8_t *)room.data, &header) ||
        header.type != PROTOCOL_RESULT) {
        bench_fail("the daemon sent something other than a result");
    }
    receive(fd, room, PROTOCOL_HEADER_SIZE, header.size);
    if (!protocol_decode_result((ProtocolBytes){room.data + PROTOCOL_HEADER_SIZE, header.size},
                                result)) {
        bench_fail("the daemon sent a malformed result");
    }
    if (result->status != PROTOCOL_OPTIMIZED) {
        bench_fail("a module was not optimized: %.*s", (int)result->reason.size,
                   (const char *)result->reason.data);
    }
    return (TestBytes){room.data, PROTOCOL_HEADER_SIZE + header.size};
}

TestBytes wire_receive_result(int fd, ProtocolResult *result)
{
    return wire_receive_result_into(fd, (TestBytes){inbox, sizeof inbox}, result);
}

TestBytes wire_request(ProtocolRequest request)
{
    request.application = protocol_text("bench");
    size_t size = protocol_request_size(&request);
    TestBytes head = {test_alloc(size), size};
    protocol_encode_request((uint8_t *)head.data, 1, &request);
    return wire_join(head, (TestBytes){(char *)request.code.data, request.code.size});
}

TestBytes wire_join(TestBytes first, TestBytes second)
{
    TestBytes both = {test_alloc(first.size + second.size), first.size + second.size};
    if (first.size > 0) {
        memcpy(both.data, first.data, first.size);
    }
    if (second.size > 0) {
        memcpy(both.data + first.size, second.data, second.size);
    }
    return both;
}
