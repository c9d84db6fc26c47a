/* A ticket as the store has it, and as clients do. */
#ifndef SPVCACHE_DAEMON_TICKETS_H
#define SPVCACHE_DAEMON_TICKETS_H

#include "protocol/protocol.h"
#include "store/store.h"

#include <assert.h>
#include <string.h>

static_assert(sizeof(StoreTicket) == sizeof(ProtocolTicket), "they are the same bytes");

static inline ProtocolTicket ticket_for_client(StoreTicket stored)
{
    ProtocolTicket ticket;
    memcpy(&ticket, &stored, sizeof ticket);
    return ticket;
}

static inline StoreTicket ticket_for_store(const ProtocolTicket *ticket)
{
    StoreTicket stored;
    memcpy(&stored, ticket, sizeof stored);
    return stored;
}

#endif
