/* Sends frames and receives the replies to them. */
#ifndef SPVCACHE_LIB_EXCHANGE_H
#define SPVCACHE_LIB_EXCHANGE_H

#include "clients/lib/connection.h"
#include "protocol/protocol.h"

#include <sys/uio.h>

typedef struct Frame {
    ProtocolHeader header;
    uint8_t *body; /* from malloc; a receiver that keeps it leaves NULL here */
} Frame;

/* Takes a reply. False, with the attempt failed, ends the exchange. */
typedef bool FrameReceiver(void *context, Frame *frame, Attempt *attempt);

typedef struct Exchange {
    struct iovec *unsent; /* used up as it is sent */
    size_t unsent_count;
    size_t awaited; /* replies still to come */
    FrameReceiver *receive;
    void *context;
} Exchange;

/* After a failure the connection is only good for closing. */
bool exchange_run(Exchange *exchange, Connection *connection, Attempt *attempt);

/* Fails the attempt with what a PROTOCOL_ERROR frame says. Returns false. */
bool exchange_refusal(const Frame *frame, Attempt *attempt);

static inline ProtocolBytes frame_body(const Frame *frame)
{
    return (ProtocolBytes){frame->body, frame->header.size};
}

#endif
