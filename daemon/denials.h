/* The requests about the deny list. */
#ifndef SPVCACHE_DAEMON_DENIALS_H
#define SPVCACHE_DAEMON_DENIALS_H

#include "daemon/connection.h"

/* Takes a frame of one of the four PROTOCOL_DENY types.
 * False, with nothing done, if it has to wait for room. */
bool denials_handle(Connection *connection, const Frame *frame);

/* For a denied module that came with its bytes: keeps them, if the list has only its hash. */
void denials_offer_original(Server *server, const StoreKey *key, ProtocolBytes application);

#endif
