/* Finds the entries whose outcome is STORE_DENIED, and originals by their hash alone. Each call
 * reads the last commit through a snapshot of its own, on the writer's thread. */
#ifndef SPVCACHE_STORE_FAILURES_H
#define SPVCACHE_STORE_FAILURES_H

#include "store/batch.h"
#include "store/denials.h"
#include "store/deny.h"

/* Whose, and by which optimizer: an older one's failures are misses anyway. */
typedef struct FailureFilter {
    uint32_t owner;
    uint64_t optimizer_version;
} FailureFilter;

int failures_list(const Database *database, FailureFilter filter, StoreDenialVisitor *visit,
                  void *context);
/* Removes those of one module, and adds their number to `count`. */
int failures_remove(Batch *batch, FailureFilter filter, const StoreHash *hash, size_t *count);
/* Also true if there is no memory to find out. */
bool failures_exist(const Database *database, FailureFilter filter, const StoreHash *hash);

/* The size of the original in the cache, or 0. Unless `copy` is NULL, it gets the bytes, for the
 * caller to free. */
size_t failures_original(const Database *database, DenialKey key, void **copy);

#endif
