/* Adding, ageing and removing entries: every change that keeps the tables in step. */
#ifndef SPVCACHE_STORE_ENTRIES_H
#define SPVCACHE_STORE_ENTRIES_H

#include "store/batch.h"
#include "store/pending.h"
#include "store/touches.h"

/* What a put adds to its owner's `bytes`, apart from its original. */
uint64_t entries_result_bytes(const Put *put);

/* Whether it would fit in an empty file, and whether it does now. */
bool entries_could_fit(const Put *put, uint64_t max_size);
bool entries_have_room(const Batch *batch, const Put *put);
/* Whether the entry that a put with STORE_USE_REDO replaces is still there, and there is room. */
bool entries_may_redo(const Batch *batch, const Put *put);

/* `stored` stays false for a put by a ticket that has gone. */
int entries_insert(Batch *batch, const Put *put, AgeKey age, bool *stored);
int entries_touch(Batch *batch, const Touch *touch);

typedef struct Victim {
    AgeKey age;
    ResultKey key;
} Victim;

/* The first in line of this owner. DATABASE_EMPTY if none. */
int entries_first_of(const Batch *batch, uint32_t owner, Victim *victim);
/* The same, of the owner that holds the most. `put`, unless it is NULL, counts as held already:
 * DATABASE_FULL if that alone is more than any other owner has. */
int entries_first_of_largest(const Batch *batch, const Put *put, Victim *victim);
int entries_remove(Batch *batch, const Victim *victim);

/* Changes the owner's generation, as the loss of an entry does. */
int entries_renew_generation(Batch *batch, uint32_t owner);

/* How much of the cap 100 bytes of originals and results take, to judge by those that are there. */
int entries_disk_percent(const Batch *batch, uint64_t *percent);

/* How many entries this owner has, and whether no other has any. */
int entries_count(const Batch *batch, uint32_t owner, uint64_t *count, bool *alone);
int entries_clear(Batch *batch, uint32_t owner);

#endif
