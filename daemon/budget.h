/*
 * What all connections together may hold of descriptors and memory, and which of them goes when
 * there is too little. Nobody waits for either, so a stalled client can hold up nobody.
 */
#ifndef SPVCACHE_DAEMON_BUDGET_H
#define SPVCACHE_DAEMON_BUDGET_H

#include "daemon/connection.h"

typedef struct Budget {
    size_t max_connections;
    size_t connections;
    size_t buffered_bytes;
    uint64_t dropped; /* connections that were closed to make room */
} Budget;

/* Raises the limit on descriptors, and sets aside those that the store and the workers need. */
void budget_init(Budget *budget, unsigned workers);

void budget_add(Connection *connection);
/* If this new connection is one too many, it or another is closed. */
void budget_admit(Connection *connection);
/* Counts the connection's buffers anew, then closes connections, perhaps this one, until all fit.
 * It may move any connection's bytes, so no frame may be in use. */
void budget_settle(Connection *connection);
/* Gives back the spare room in its buffers. */
void budget_trim(Connection *connection);
void budget_release(Connection *connection);

#endif
