/* The other end of a connection, for the two targets of the wire format. */
#ifndef SPVCACHE_TESTS_FUZZ_TARGETS_PEER_H
#define SPVCACHE_TESTS_FUZZ_TARGETS_PEER_H

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "protocol/deny.h"
#include "tests/fuzz/targets/fuzz.h"

typedef struct Peer {
    int ours;
    int theirs; /* for the code under test, which closes it */
} Peer;

static inline Peer peer_create(void)
{
    int ends[2];
    FUZZ_ASSERT(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0);
    return (Peer){ends[0], ends[1]};
}

static inline void peer_send(Peer peer, const uint8_t *data, size_t size)
{
    FUZZ_ASSERT(send(peer.ours, data, size, MSG_NOSIGNAL) == (ssize_t)size);
}

static inline void peer_touch(ProtocolBytes bytes)
{
    fuzz_touch(bytes.data, bytes.size);
}

#endif
