/* Every request that is not for a module: those that look after the daemon and its cache. */
#ifndef SPVCACHE_DAEMON_COMMANDS_H
#define SPVCACHE_DAEMON_COMMANDS_H

#include "daemon/connection.h"

/* Takes any frame but a request for a module, and refuses the types it does not know.
 * False, with nothing done, if it has to wait for room. */
bool commands_handle(Connection *connection, const Frame *frame);

/* Tells those who asked for a stop that it is done. */
void commands_confirm_stop(Server *server);

#endif
