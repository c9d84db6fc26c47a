/* Making room, by the rules in docs/cache.md. */
#ifndef SPVCACHE_STORE_EVICTION_H
#define SPVCACHE_STORE_EVICTION_H

#include "store/array.h"
#include "store/batch.h"

typedef struct RankedKey {
    EntryKey key;
    LastUse last_use;
} RankedKey;

/* Fills an array of RankedKey with every entry, in the order of the index. */
int eviction_list_entries(const Transaction *transaction, Array *keys);

typedef struct RoomRequest {
    OwnerKey owner;
    uint64_t size;
    StoreUse use;
} RoomRequest;

/* May commit. ERROR_NO_ROOM if too little may go. */
int eviction_make_room(Batch *batch, RoomRequest request);

#endif
