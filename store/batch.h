/* A run of write transactions, each of bounded size, and the blobs that span them.
 *
 * The bound matters twice: pages that a transaction frees stay in the file for two more commits,
 * and LMDB keeps the memory of its largest transaction for good.
 */
#ifndef SPVCACHE_STORE_BATCH_H
#define SPVCACHE_STORE_BATCH_H

#include "store/database.h"

enum { BATCH_MAX_BUDGET = 2 << 20 };

typedef struct Batch {
    Database *database;
    size_t budget; /* bytes of pages that one transaction may write or free */
    void (*committed)(void *context);
    void *context;

    Tables tables;
    size_t spent;
} Batch;

size_t batch_budget(uint64_t max_size);
/* What the tables may fill so that the file, with its freed pages, stays under the cap. */
uint64_t batch_room(uint64_t max_size);
uint64_t batch_used(const Batch *batch);

int batch_begin(Batch *batch);
/* Commits, or after an `error` aborts. Returns the first error. */
int batch_end(Batch *batch, int error);
/* Counts pages written or freed. May commit, so the tables must agree with each other. */
int batch_spend(Batch *batch, size_t pages);

/* A new blob is loose: the next sweep removes it, also after a crash, unless it is kept. */
int batch_write_blob(Batch *batch, uint64_t id, StoreBytes bytes, Blob *blob);
int batch_keep_blob(Batch *batch, const Blob *blob);
int batch_loosen_blob(Batch *batch, const Blob *blob);
int batch_sweep(Batch *batch);

#endif
