/* The writer's making of room. These take the store's lock themselves. */
#ifndef SPVCACHE_STORE_EVICTION_H
#define SPVCACHE_STORE_EVICTION_H

#include "store/batch.h"
#include "store/shared.h"

/* Writes the times of the hits so far, which decide who goes. */
int eviction_save_touches(Store *store, Batch *batch);

/* DATABASE_FULL if all that the put may evict is not enough: it is a warm-up's, or over a share. */
int eviction_make_room(Store *store, Batch *batch, const Put *put);

/* Evicts until the tables fit under the cap. */
int eviction_shrink(Store *store, Batch *batch);

#endif
