/* Writing to the cache file, in commits of bounded size that the loop then sees. */
#ifndef SPVCACHE_STORE_BATCH_H
#define SPVCACHE_STORE_BATCH_H

#include "store/state.h"

/* For the thread that has the turn to write. */
typedef struct Batch {
    Store *store;
    Transaction transaction;
    size_t puts;   /* how many of the queue's first have been dealt with since the last commit */
    Put *last_put; /* of those */
    size_t commits;
} Batch;

int batch_begin(Store *store, Batch *batch);

/* Takes the puts off the queue, and begins the next transaction. */
int batch_commit(Batch *batch);
int batch_commit_if_large(Batch *batch);

/* Commits unless there is an error, and returns the first. */
int batch_end(Batch *batch, int error);

/* Writes and commits what the loop has noted about entries. */
int batch_save_touches(Batch *batch);

#endif
