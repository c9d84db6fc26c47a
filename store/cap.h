/* The cap that a cache was last given stays with it, so that it shrinks only on request. */
#ifndef SPVCACHE_STORE_CAP_H
#define SPVCACHE_STORE_CAP_H

#include <stdbool.h>
#include <stdint.h>

/* As in StoreConfig. */
typedef struct CapRequest {
    uint64_t max_size;
    bool keeps_higher_cap;
    uint64_t configured_size;
} CapRequest;

/* The cap for the locked `folder`, whose cache file has that size. Records it there if it can. */
uint64_t cap_choose(int folder, CapRequest request, uint64_t file_size);

/* What cap_choose would give for the folder at `path`. It only reads, and the command links it. */
uint64_t cap_foresee(const char *path, CapRequest request);

#endif
