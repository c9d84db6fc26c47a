/* Accepts clients on the listening socket, and makes that again if somebody deletes it. */
#ifndef SPVCACHE_DAEMON_ACCEPTOR_H
#define SPVCACHE_DAEMON_ACCEPTOR_H

#include "daemon/listener.h"

#include <uv.h>

/* The owner sets the first five. */
typedef struct Acceptor {
    const Config *config;
    Listener *listener;
    void *owner;
    void (*on_client)(void *owner, int fd);
    void (*on_socket_lost)(void *owner); /* for good */
    uv_poll_t poll;
    uv_timer_t retry_timer;
    uv_fs_event_t socket_file;
    uv_timer_t socket_timer;
} Acceptor;

/* False, after logging it, if the loop cannot watch the socket. */
bool acceptor_start(Acceptor *acceptor, uv_loop_t *loop);
/* Makes the socket again if its path no longer leads to it. */
void acceptor_check_socket(Acceptor *acceptor);
/* Takes the last clients that have nobody else to turn to. No callback follows. */
void acceptor_close(Acceptor *acceptor);

#endif
