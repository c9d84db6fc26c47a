/* Decides which modules a worker keeps. */
#include "daemon/jobs/module_cache.h"

enum {
    SMALLEST_KEPT = 16 << 10, /* smaller ones gain little, and would take the slots of the large */
    MOST_KEPT_BYTES = 16 << 20,
};

unsigned module_cache_find(const ModuleCache *cache, StoreTicket ticket)
{
    for (unsigned i = 0; store_has_ticket(ticket) && i < WORKER_SLOTS; i++) {
        if (store_same_ticket(cache->slots[i].ticket, ticket)) {
            return i;
        }
    }
    return WORKER_NO_SLOT;
}

bool module_cache_keeps(size_t size)
{
    return size >= SMALLEST_KEPT && size <= MOST_KEPT_BYTES;
}

unsigned module_cache_add(ModuleCache *cache, StoreTicket ticket, size_t size)
{
    if (!module_cache_keeps(size)) {
        return WORKER_NO_SLOT;
    }
    for (;;) {
        ModuleSlot *empty = NULL;
        ModuleSlot *oldest = NULL;
        size_t total = size;
        for (ModuleSlot *slot = cache->slots; slot < cache->slots + WORKER_SLOTS; slot++) {
            total += slot->size;
            if (slot->size == 0) {
                empty = slot;
            } else if (!oldest || slot->last_use < oldest->last_use) {
                oldest = slot;
            }
        }
        if (empty && (!oldest || total <= MOST_KEPT_BYTES)) {
            *empty = (ModuleSlot){.ticket = ticket, .size = size};
            return (unsigned)(empty - cache->slots);
        }
        *oldest = (ModuleSlot){0};
    }
}

WorkerOrder module_cache_use(ModuleCache *cache, unsigned slot)
{
    WorkerOrder order = {.slot = (uint16_t)slot};
    if (slot != WORKER_NO_SLOT) {
        cache->slots[slot].last_use = ++cache->clock;
    }
    for (unsigned i = 0; i < WORKER_SLOTS; i++) {
        order.slots_to_keep |= (uint16_t)((cache->slots[i].size > 0) << i);
    }
    return order;
}
