/* One client for the daemon and its peers, so that none is timed with better code than another. */
#ifndef SPVCACHE_BENCH_SUPPORT_WIRE_H
#define SPVCACHE_BENCH_SUPPORT_WIRE_H

#include "protocol/protocol.h"
#include "tests/support/support.h"

/* Bytes to send, and the very bytes that must come back. Either may hold many messages. */
typedef struct Exchange {
    TestBytes request;
    TestBytes reply;
} Exchange;

int wire_try_connect(const char *path); /* -1 with errno on failure */
int wire_connect(const char *path);
void wire_widen(int fd); /* gives a socket the send buffer that the daemon gives its own */
void wire_send(int fd, TestBytes bytes);
bool wire_try_receive(int fd, void *data, size_t size); /* false at the end of the stream */

/* One thread at a time, for these three. */
void wire_expect(int fd, TestBytes reply);
double wire_time(int fd, const Exchange *exchange); /* microseconds; the check is not timed */
/* The whole frame, until the next call. Anything but an optimized module ends the benchmark. */
TestBytes wire_receive_result(int fd, ProtocolResult *result);

/* The same for another thread, which brings its own `room`. */
TestBytes wire_receive_result_into(int fd, TestBytes room, ProtocolResult *result);

TestBytes wire_request(ProtocolRequest request);
TestBytes wire_join(TestBytes first, TestBytes second);

#endif
