/*
 * Memory for blocks that are freed in about the order in which they were made. They are cut from
 * larger chunks, which costs less than malloc and keeps neighbours in the queue together.
 */
#ifndef SPVCACHE_STORE_CHUNKS_H
#define SPVCACHE_STORE_CHUNKS_H

#include <stddef.h>

/* For one thread at a time. All zero is empty. */
typedef struct Chunks {
    struct Chunk *current;
    size_t used; /* of its bytes */
} Chunks;

/* NULL without memory. */
void *chunks_alloc(Chunks *chunks, size_t size);

/* Any thread. A chunk goes with its last block. Takes NULL. */
void chunks_free(const void *block);

/* Gives up the rest of the current chunk. Its blocks stay good. */
void chunks_trim(Chunks *chunks);

#endif
