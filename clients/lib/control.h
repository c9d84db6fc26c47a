/* Every request but that for a module. The commands and the layer link these; none is exported. */
#ifndef SPVCACHE_LIB_CONTROL_H
#define SPVCACHE_LIB_CONTROL_H

#include "clients/lib/attempt.h"
#include "protocol/protocol.h"

enum { CONTROL_ID = 1 };

typedef struct ControlRequest {
    ProtocolBytes head; /* the start of a frame whose id is CONTROL_ID */
    ProtocolBytes rest; /* may be empty */
    ProtocolType reply;
} ControlRequest;

typedef struct ControlReply {
    void *body; /* the caller frees it; NULL after a failure */
    size_t size;
    ProtocolError refusal; /* after a failure, the daemon's code, if it gave one */
} ControlReply;

bool control_ask(SpvcacheClient *client, const ControlRequest *request, ControlReply *reply,
                 Attempt *attempt);

/* The same, for a request that has no body. */
bool control_ask_empty(SpvcacheClient *client, ProtocolType type, ProtocolType reply_type,
                       ControlReply *reply, Attempt *attempt);

/* Sends a request that has no body, and waits for PROTOCOL_DONE. */
bool control_order(SpvcacheClient *client, ProtocolType type, Attempt *attempt);

/* The well-formed statistics that answer PROTOCOL_STATS, _TOTALS or _FLUSH. */
bool control_fetch_stats(SpvcacheClient *client, ProtocolType type, ControlReply *reply,
                         Attempt *attempt);

typedef void StatVisitor(void *context, const ProtocolStat *stat);

/* Shows `visit` each of the daemon's statistics. It may be NULL, to learn only that one lives. */
bool control_stats(SpvcacheClient *client, StatVisitor *visit, void *context, Attempt *attempt);

#endif
