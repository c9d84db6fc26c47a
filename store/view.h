/* The loop's view of the cache: the pending puts, and a snapshot that lacks none of the others. */
#ifndef SPVCACHE_STORE_VIEW_H
#define SPVCACHE_STORE_VIEW_H

#include "store/shared.h"

/* Takes the lock and makes sure of a snapshot. All that follows needs it. */
void view_enter(Store *store);
/* Lets go of the lock with nothing lent. */
void view_leave(Store *store);
/* Likewise, but the snapshot's pages and a lent put stay until the loop's next call. */
void view_leave_with_loan(Store *store);

/* `bytes` are the put's. */
StoreParts view_lend(Store *store, Put *put, StoreBytes bytes);

/* The ticket of the original with the key's owner and bytes, or 0. */
StoreTicket view_find_module(Store *store, const StoreKey *key);
/* Of a pending original, only the hash and the size are set. */
bool view_find_ticket(const Store *store, uint32_t owner, StoreTicket ticket,
                      OriginalRecord *original);
bool view_knows_ticket(const Store *store, uint32_t owner, StoreTicket ticket);

#endif
