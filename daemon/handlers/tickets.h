/* A ticket as the store has it, and as clients do. */
#ifndef SPVCACHE_DAEMON_TICKETS_H
#define SPVCACHE_DAEMON_TICKETS_H

#include "protocol/protocol.h"
#include "store/store.h"

#include <string.h>

static inline ProtocolTicket ticket_for_client(StoreTicket number)
{
    ProtocolTicket ticket = {0};
    memcpy(ticket.bytes, &number, sizeof number);
    return ticket;
}

/* 0, which names nothing, if this daemon cannot have issued it. */
static inline StoreTicket ticket_for_store(const ProtocolTicket *ticket)
{
    StoreTicket number;
    memcpy(&number, ticket->bytes, sizeof number);
    ProtocolTicket issued = ticket_for_client(number);
    return memcmp(&issued, ticket, sizeof issued) == 0 ? number : 0;
}

#endif
