/* LMDB's file never shrinks, and its free room can splinter. A copy mends both, and damage too. */
#ifndef SPVCACHE_STORE_REBUILD_H
#define SPVCACHE_STORE_REBUILD_H

#include "store/array.h"
#include "store/entries.h"

/* Fills the empty `to` with the entries of `from` that are sound and not in the sorted array of
 * EntryKey. `damaged` gets the number of those that are not sound. Syncs nothing. */
int rebuild_copy(const Transaction *from, Database *to, Array unwanted, size_t *damaged);

#endif
