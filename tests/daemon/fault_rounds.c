/* Requests that take the end of the connection for an answer. */
#include "tests/daemon/fault_rounds.h"

#include <errno.h>
#include <sys/socket.h>

Rng rng_for(int test)
{
    return (Rng){(uint64_t)test_seed(1) * TORTURE_TESTS + (uint64_t)test};
}

ProtocolRequest sized_request(uint32_t seed)
{
    static const size_t sizes[] = {400, 1200, 3000, 14000};
    return (ProtocolRequest){.code = noisy_module_of(seed, sizes[seed % 4])};
}

/* False if the connection ends before the whole reply has come. */
static bool try_exchange(int fd, TestBytes frame, Reply *reply)
{
    static uint8_t bytes[1 << 16];
    ProtocolHeader header;
    if (send(fd, frame.data, frame.size, MSG_NOSIGNAL) != (ssize_t)frame.size) {
        return false;
    }
    ssize_t got = recv(fd, bytes, PROTOCOL_HEADER_SIZE, MSG_WAITALL);
    ck_assert_msg(got >= 0 || errno != EAGAIN, "the daemon hangs");
    if (got != PROTOCOL_HEADER_SIZE) {
        return false;
    }
    ck_assert(!protocol_decode_header(bytes, &header) && header.size < sizeof bytes / 2);
    if (recv(fd, bytes + got, header.size, MSG_WAITALL) != (ssize_t)header.size) {
        return false;
    }
    int pair[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, pair), 0);
    client_write(pair[0], bytes, PROTOCOL_HEADER_SIZE + header.size);
    *reply = client_receive(pair[1]);
    close(pair[0]);
    close(pair[1]);
    return true;
}

Answer try_ask(int fd, uint32_t seed)
{
    ProtocolRequest request = sized_request(seed);
    Reply reply;
    if (!try_exchange(fd, client_frame(1, request), &reply)) {
        return NO_ANSWER;
    }
    assert_optimized(reply, request, reply.result.flags & HIT);
    return reply.result.flags ? ANSWER_HIT : ANSWER_MISS;
}

bool try_flush(int fd)
{
    uint8_t frame[PROTOCOL_HEADER_SIZE];
    protocol_encode_header(frame, &(ProtocolHeader){.type = PROTOCOL_FLUSH, .id = 1});
    Reply reply;
    if (!try_exchange(fd, (TestBytes){(char *)frame, sizeof frame}, &reply)) {
        return false;
    }
    ck_assert_msg(reply.header.type == PROTOCOL_STATISTICS, "%s", reply.text);
    return true;
}
