/* The reply to a request for statistics. */
#ifndef SPVCACHE_DAEMON_STATISTICS_H
#define SPVCACHE_DAEMON_STATISTICS_H

#include "daemon/connection.h"

void statistics_send(Connection *connection, uint32_t id);

/* The user's counts and those of its past together. Without memory, false and an empty `body`. */
bool statistics_encode_totals(Server *server, const User *user, Buffer *body);
void statistics_send_totals(Connection *connection, uint32_t id);

/* After a flush: the state of the cache, and what tells a warm-up how it has fared. */
void statistics_send_flushed(Connection *connection, uint32_t id);

#endif
