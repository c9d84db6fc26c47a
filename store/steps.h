/* The pieces of work that change the cache file. Each may be tried again after a failure. */
#ifndef SPVCACHE_STORE_STEPS_H
#define SPVCACHE_STORE_STEPS_H

#include "store/state.h"

/* For the thread that has the turn to write, while there is a file to write to. */
typedef int Step(Store *store, void *context);

int step_save_touches(Store *store, void *unused);

typedef struct PutsToWrite {
    size_t count; /* of the queue's first, which must be past packing */
    /* The last for which no room could be made, so that its like need not search again. */
    bool has_refused;
    OwnerKey refused_owner;
    StoreUse refused_use;
} PutsToWrite;

/* Writes about one commit's worth, and counts them off. */
int step_write_puts(Store *store, void *puts_to_write);

/* Moves about as much from the file of format 1, and deletes that after its last entry. */
int step_migrate(Store *store, void *unused);

/* For a file from a higher cap. */
int step_shrink(Store *store, void *unused);

#endif
