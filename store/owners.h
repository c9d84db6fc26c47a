/* What each owner holds, and so whose entry is evicted next. */
#ifndef SPVCACHE_STORE_OWNERS_H
#define SPVCACHE_STORE_OWNERS_H

#include "store/batch.h"
#include "store/pending.h"

typedef struct OwnerChange {
    int entries;
    int64_t bytes;
    bool loses; /* something that was there is no more */
} OwnerChange;

/* An owner is listed while it has entries. Any other gets zeros. */
int owners_get(const Batch *batch, OwnerKey owner, OwnerRecord *usage);
int owners_account(Batch *batch, OwnerKey owner, OwnerChange change);

/* Changes the owner's generation, as the loss of an entry does. */
int owners_renew_generation(Batch *batch, uint32_t owner);

/* How much of the cap 100 bytes of originals and results take, to judge by those that are there. */
int owners_disk_percent(const Batch *batch, uint64_t *percent);

/* How many entries this owner has, and whether no other has any. */
int owners_count(const Batch *batch, uint32_t owner, uint64_t *count, bool *alone);

typedef struct Victim {
    AgeKey age;
    ResultKey key;
} Victim;

/* The first in line of this owner. DATABASE_EMPTY if none. */
int owners_first_of(const Batch *batch, uint32_t owner, Victim *victim);
/* The same, of an owner that is listed, so that having none is damage. */
int owners_first_of_listed(const Batch *batch, uint32_t owner, Victim *victim);
/* The same, of the owner that holds the most. `put`, unless it is NULL, counts as held already:
 * DATABASE_FULL if that alone is more than any other owner has. */
int owners_first_of_largest(const Batch *batch, const Put *put, Victim *victim);

#endif
