/* The cap that a cache was last given stays with it, so that it shrinks only on request. */
#ifndef SPVCACHE_STORE_CAP_H
#define SPVCACHE_STORE_CAP_H

#include "store/store.h"

/* The cap for the locked `folder`, whose cache file has that size. Records it there if it can. */
uint64_t cap_choose(int folder, const StoreConfig *config, uint64_t file_size);

/* What cap_choose would give for the configured folder. It only reads, and the command links it. */
uint64_t cap_foresee(const StoreConfig *config);

#endif
