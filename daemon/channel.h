/*
 * A stream on the event loop. It polls the socket and does its own reads and writes, since libuv's
 * streams need each buffer to outlive its write and the store only lends its bytes.
 */
#ifndef SPVCACHE_DAEMON_CHANNEL_H
#define SPVCACHE_DAEMON_CHANNEL_H

#include "daemon/stream.h"

#include <uv.h>

typedef struct Channel Channel;

struct Channel {
    uv_poll_t poll; /* its `data` is the owner */
    Stream stream;
    int events;
    void (*on_activity)(void *owner); /* after bytes came or went, or the socket failed */
};

/* Takes the socket, and closes it on failure. End with uv_close on `poll`, then stream_destroy. */
bool channel_open(Channel *channel, uv_loop_t *loop, int fd, void *owner,
                  void (*on_activity)(void *owner));

/* Flushes, then waits for room if output is left, and for input if `reading`. */
void channel_watch(Channel *channel, bool reading);

#endif
