/* Finding the entries that another version of the optimizer made, so that they can be redone. */
#ifndef SPVCACHE_STORE_OUTDATED_H
#define SPVCACHE_STORE_OUTDATED_H

#include "store/array.h"
#include "store/store.h"

enum { STORE_OUTDATED_BATCH = 512 };

typedef struct StoreOutdated {
    StoreKey key; /* by ticket, with the module's size and hash */
    uint8_t application_size;
    char application[UINT8_MAX];
} StoreOutdated;

/* It starts as zeros. */
typedef struct StoreSearch {
    StoreOutdated found[STORE_OUTDATED_BATCH];
    size_t count;
    bool ended;
    bool incomplete; /* the caller's: an entry deserves another try at the next start */
    Array keys;      /* the store's own: of RankedKey, taken from the end */
} StoreSearch;

/* False if the file is known to hold none that is worth a search. Reads nothing. */
bool store_may_be_outdated(Store *store);

/*
 * Replaces what was found with the next few, perhaps none: owner by owner, what applications used
 * and then what was only warmed, each the latest first. Put their new results with STORE_USE_REDO
 * before the next call, because the call that ends the search records that none is left. It waits
 * for the disk, like store_flush.
 */
void store_search_outdated(Store *store, StoreSearch *search);

/* Frees what the search holds. */
void store_search_release(StoreSearch *search);

#endif
