/* A table from 64-bit hashes to numbers of the caller's choice, in 21 to 43 bytes for each. */
#ifndef SPVCACHE_TOOLS_COMMON_INDEX_H
#define SPVCACHE_TOOLS_COMMON_INDEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts zeroed. Finding is thread-safe; adding is not. */
typedef struct Index {
    struct Slot *slots;
    size_t capacity;
    size_t count;
} Index;

/* False if the hash is there; its first place then stays. `place` is anything but UINT64_MAX. */
bool index_add(Index *index, uint64_t hash, uint64_t place);
bool index_find(const Index *index, uint64_t hash, uint64_t *place);
void index_free(Index *index); /* leaves it empty, and fit for use */

#endif
