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
} Listener;

/* Returns 0, or the program's exit status after logging the cause. */
int listener_open(Listener *listener, const Config *config);
/* Removes the socket's name, so that no more clients arrive. */
void listener_unlink(Listener *listener);
/* Unlinks and closes the socket, and lets another daemon start. */
void listener_close(Listener *listener);

#endif
