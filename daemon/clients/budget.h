/*
 * What all clients together may hold of descriptors and memory, and which of them goes when there
 * is too little. Nobody waits for either, so a stalled client can hold up nobody.
 */
#ifndef SPVCACHE_DAEMON_BUDGET_H
#define SPVCACHE_DAEMON_BUDGET_H

#include "daemon/clients/client.h"

typedef struct Budget {
    ClientList clients; /* the newest first */
    size_t max_connections;
    size_t connections;
    size_t buffered_bytes;
} Budget;

/* Raises the limit on descriptors, and sets aside those that the store and the workers need. */
void budget_init(Budget *budget, unsigned workers);

void budget_add(Budget *budget, Client *client);
void budget_remove(Budget *budget, Client *client);
/* Gives back the spare room in all buffers. */
void budget_trim(Budget *budget);

/* The client to close, perhaps the newest, if there is one too many. Otherwise NULL. */
Client *budget_excess_connection(const Budget *budget, uint64_t now_ms);

/* Counts the client's buffers anew. */
void budget_count_buffers(Budget *budget, Client *client);
/* The client to close, if the buffers are too large even without their spare room. Otherwise NULL.
 * This and the last may move any client's bytes, so no frame may be in use. */
Client *budget_excess_buffers(Budget *budget, uint64_t now_ms);

#endif
