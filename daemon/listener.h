/* The listening socket: handed over by systemd, or made here under a lock that keeps it ours. */
#ifndef SPVCACHE_DAEMON_LISTENER_H
#define SPVCACHE_DAEMON_LISTENER_H

#include "daemon/config.h"

#include <sys/stat.h>

typedef struct Listener {
    int fd;
    int lock_fd;
    const char *path; /* NULL for systemd's socket, which outlives the daemon */
    struct stat file;
    bool has_predecessor;  /* another daemon had this socket, and may not be quite gone */
    int64_t wait_until_ms; /* for that one to go */
} Listener;

/* Returns 0, or the program's exit status after logging the cause. */
int listener_open(Listener *listener, const Config *config);
/* Sleeps a moment, unless an earlier daemon has had its time to go. */
bool listener_await_predecessor(const Listener *listener);
/* True if the socket was made here, and its path now leads to no file or to another. */
bool listener_lost_its_name(const Listener *listener);
/* Makes the socket again, under the same `fd`. False, after logging the cause, if it cannot. */
bool listener_renew(Listener *listener, const Config *config);
/* Removes the socket's name, so that no more clients arrive. */
void listener_unlink(Listener *listener);
/* Unlinks and closes the socket, and lets another daemon start. */
void listener_close(Listener *listener);

#endif
