/* Adding, ageing and removing entries: every change that keeps the tables in step. */
#ifndef SPVCACHE_STORE_ENTRIES_H
#define SPVCACHE_STORE_ENTRIES_H

#include "store/owners.h"
#include "store/touches.h"

/* Whether a put would fit in an empty file, and whether it does now. */
bool entries_could_fit(const Put *put, uint64_t max_size);
bool entries_have_room(const Batch *batch, const Put *put);
/* Whether the entry that a put with STORE_USE_REDO replaces is still there, and there is room. */
bool entries_may_redo(const Batch *batch, const Put *put);

/* `stored` stays false for a put by a ticket that has gone. */
int entries_insert(Batch *batch, const Put *put, AgeKey age, bool *stored);
int entries_touch(Batch *batch, const Touch *touch);
int entries_remove(Batch *batch, const Victim *victim);
int entries_clear(Batch *batch, uint32_t owner);

#endif
