/* The daemon's record of the modules that one worker keeps ready for further variants. */
#ifndef SPVCACHE_DAEMON_MODULE_CACHE_H
#define SPVCACHE_DAEMON_MODULE_CACHE_H

#include "daemon/worker/worker.h"
#include "store/store.h"

typedef struct ModuleSlot {
    StoreTicket ticket; /* none until the module has one */
    size_t size;        /* 0 if the slot is empty */
    uint64_t last_use;
} ModuleSlot;

/* All zero is empty. */
typedef struct ModuleCache {
    ModuleSlot slots[WORKER_SLOTS];
    uint64_t clock;
} ModuleCache;

/* The slot of that module, or WORKER_NO_SLOT. */
unsigned module_cache_find(const ModuleCache *cache, StoreTicket ticket);

bool module_cache_keeps(size_t size);

/* Takes a slot, dropping the modules longest unused. WORKER_NO_SLOT if that size is not kept. */
unsigned module_cache_add(ModuleCache *cache, StoreTicket ticket, size_t size);

/* Counts `slot`, unless it is WORKER_NO_SLOT, as used, and gives the order for a job on it. */
WorkerOrder module_cache_use(ModuleCache *cache, unsigned slot);

#endif
