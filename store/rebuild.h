/* LMDB's file never shrinks, and its free room can splinter. A copy mends both, and damage too. */
#ifndef SPVCACHE_STORE_REBUILD_H
#define SPVCACHE_STORE_REBUILD_H

#include "store/array.h"
#include "store/entries.h"

typedef struct Rebuild {
    const Array *unwanted; /* of EntryKey, in order */
    size_t damaged;        /* gets the number of entries that were left out as such */
} Rebuild;

/* Fills the empty `to` with the sound and wanted entries of `from`. Syncs nothing. */
int rebuild_copy(const Transaction *from, Database *to, Rebuild *rebuild);

#endif
