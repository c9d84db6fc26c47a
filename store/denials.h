/* The modules that users have denied, as a sorted set in memory. */
#ifndef SPVCACHE_STORE_DENIALS_H
#define SPVCACHE_STORE_DENIALS_H

#include "store/format.h"

typedef struct DenialKey {
    OwnerKey owner;
    StoreHash hash;
} DenialKey;

typedef struct Denial {
    DenialKey key;
    bool offered; /* its original has been, since the store was opened */
    uint64_t module_size;
} Denial;

/* All zero is empty. */
typedef struct Denials {
    Denial *items;
    size_t count;
    size_t capacity;
} Denials;

/* One owner's part of the set. */
typedef struct DenialSummary {
    size_t first;
    size_t count;
    uint64_t module_bytes;
    uint64_t digest; /* of the hashes; 0 if there are none */
} DenialSummary;

static inline DenialKey denials_key(uint32_t owner, const StoreHash *hash)
{
    return (DenialKey){format_owner_key(owner), *hash};
}

Denial *denials_find(const Denials *denials, DenialKey key);
bool denials_have_owner(const Denials *denials, uint32_t owner);
DenialSummary denials_summarize(const Denials *denials, uint32_t owner);

/* Makes room for one more. False without memory. */
bool denials_reserve(Denials *denials);
/* Finds it, or adds it in the room that was reserved. */
Denial *denials_add(Denials *denials, DenialKey key);
/* False if it was not there. */
bool denials_remove(Denials *denials, DenialKey key);

#endif
