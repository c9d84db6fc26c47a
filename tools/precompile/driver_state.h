/* What the files say of a driver and its cache. Nothing here starts Vulkan or writes. */
#ifndef SPVCACHE_TOOLS_PRECOMPILE_DRIVER_STATE_H
#define SPVCACHE_TOOLS_PRECOMPILE_DRIVER_STATE_H

#include "tools/precompile/driver_setup.h"

#include <limits.h>

typedef struct DriverCache {
    char folder[PATH_MAX];
    uint64_t used;     /* bytes, of all programs that share the folder */
    uint64_t limit;    /* 0 if there is none, or it is not known */
    const char *raise; /* how to raise the limit, for a message; NULL without one */
    uint64_t files;
    uint64_t writes;   /* differs once an entry is added or removed; 0 if the files do not tell */
    uint64_t identity; /* differs once the cache has been deleted and made again */
} DriverCache;

DriverCache driver_cache(const DriverSetup *setup);

/* Much quicker, but without `files` and `writes`. */
DriverCache driver_cache_size(const DriverSetup *setup);

/* So full that the driver may have dropped entries. */
bool driver_cache_is_full(const DriverCache *cache);

/* Plain numbers, to be stored. */
typedef struct DriverStamp {
    uint64_t driver; /* of the installed drivers, the GPUs, the settings and the cache's place */
    uint64_t cache_identity;
    uint64_t cache_used;
    uint64_t cache_files;
    uint64_t cache_writes;
} DriverStamp;

/* Take it when the last child has ended. */
DriverStamp driver_stamp(const DriverSetup *setup);

typedef enum DriverChange {
    DRIVER_UNCHANGED,     /* the cache may have grown */
    DRIVER_CHANGED,       /* perhaps in no way that matters: only the driver can tell */
    DRIVER_CACHE_EMPTIED, /* deleted, and perhaps made again */
    DRIVER_CACHE_TRIMMED, /* it has shrunk, or was written to while full */
} DriverChange;

DriverChange driver_change_since(const DriverSetup *setup, const DriverStamp *stamp);

#endif
