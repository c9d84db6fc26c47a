/* A socket to a daemon that may be trusted. One thread uses it at a time. */
#ifndef SPVCACHE_LIB_CONNECTION_H
#define SPVCACHE_LIB_CONNECTION_H

#include "clients/lib/attempt.h"

#include <sys/types.h>

enum { CONNECTION_BUFFER_SIZE = 64 << 10 };

typedef struct Connection {
    int fd;
    pid_t owner; /* the process that made it */
    uint64_t inode;
    uint8_t buffer[CONNECTION_BUFFER_SIZE]; /* for receiving; empty between exchanges */
} Connection;

/* NULL on failure; SPVCACHE_UNAVAILABLE if nobody listens there. Tries once even past the deadline.
 */
Connection *connection_open(const char *path, Attempt *attempt);

/* Accepts NULL. */
void connection_close(Connection *connection);

/*
 * For one that has lain unused. Closes it and returns NULL in a child of fork(), which must not
 * talk on its parent's socket, or if the host has closed the descriptor. Accepts NULL.
 */
Connection *connection_if_ours(Connection *connection);

#endif
