/* Requests about the daemon itself. The `spvcache` command links these; they are not exported. */
#ifndef SPVCACHE_LIB_CONTROL_H
#define SPVCACHE_LIB_CONTROL_H

#include "clients/lib/attempt.h"
#include "protocol/protocol.h"

typedef void StatVisitor(void *context, const ProtocolStat *stat);

/* `visit` sees each statistic as it arrives. It may be NULL, to learn only that a daemon lives. */
bool control_stats(SpvcacheClient *client, StatVisitor *visit, void *context, Attempt *attempt);

/* The same, once all that the daemon has answered is on disk. */
bool control_flush(SpvcacheClient *client, StatVisitor *visit, void *context, Attempt *attempt);

/* The counts of this daemon and of earlier ones together. */
bool control_totals(SpvcacheClient *client, StatVisitor *visit, void *context, Attempt *attempt);

/* Sends a request that has no body, and waits for PROTOCOL_DONE. */
bool control_order(SpvcacheClient *client, ProtocolType type, Attempt *attempt);

#endif
