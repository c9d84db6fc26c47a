/* Requests about the deny list. The `spvcache` command links these; they are not exported. */
#ifndef SPVCACHE_LIB_DENY_H
#define SPVCACHE_LIB_DENY_H

#include "clients/lib/control.h"
#include "protocol/deny.h"

/* `type` is one of the four PROTOCOL_DENY types. `request` is NULL for the list. */
bool deny_ask(SpvcacheClient *client, ProtocolType type, const ProtocolDenyRequest *request,
              ControlReply *reply, Attempt *attempt);

#endif
