/* Adding, ageing and removing entries: every change that keeps the tables in step. */
#ifndef SPVCACHE_STORE_ENTRIES_H
#define SPVCACHE_STORE_ENTRIES_H

#include "store/batch.h"
#include "store/pending.h"
#include "store/touches.h"

/* Whether it would fit in an empty file, and whether it does now. */
bool entries_could_fit(const Put *put, uint64_t max_size);
bool entries_have_room(const Batch *batch, const Put *put);

/* `stored` stays false for a put by a ticket that has gone. */
int entries_insert(Batch *batch, const Put *put, AgeKey age, bool *stored);
int entries_touch(Batch *batch, const Touch *touch);

/* Removes the first in line of the owner that holds the most. DATABASE_EMPTY if there is none. */
int entries_evict(Batch *batch);

/* How many entries this owner has, and whether no other has any. */
int entries_count(const Batch *batch, uint32_t owner, uint64_t *count, bool *alone);
int entries_clear(Batch *batch, uint32_t owner);

#endif
