/* The requests that list a user's entries, fetch their originals, or remove some of them. */
#ifndef SPVCACHE_DAEMON_ENTRIES_H
#define SPVCACHE_DAEMON_ENTRIES_H

#include "daemon/connection.h"

/* Takes a frame of one of the three PROTOCOL_ENTRIES_ types.
 * False, with nothing done, if it has to wait for room. */
bool entries_handle(Connection *connection, const Frame *frame);

#endif
