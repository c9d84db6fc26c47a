/* What the daemon holds for a module. Asking starts no daemon and no job, and is no hit or miss. */
#ifndef SPVCACHE_TOOLS_EXPLAIN_CACHED_H
#define SPVCACHE_TOOLS_EXPLAIN_CACHED_H

#include "protocol/deny.h"
#include "tools/batch/task.h"

/* Where several apply, the last one counts. */
typedef enum CacheState {
    CACHE_UNKNOWN, /* no daemon said */
    CACHE_MISS,
    CACHE_OTHER_OPTIONS,
    CACHE_OUTDATED,
    CACHE_HIT,
    CACHE_DENIED,
    CACHE_FAILED, /* this very job crashed a worker or overran its time */
} CacheState;

typedef struct Cached {
    ProtocolHash hash;
    CacheState state;
    char *detail;   /* why it is unknown, the denial's note, or the entry's reason; may be empty */
    size_t entries; /* of this module, with any options */
} Cached;

/* The caller frees `detail`. */
Cached cached_find(const Task *task);

#endif
