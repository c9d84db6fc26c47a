#include "passes/function_cache.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { ROOM_PER_INSTRUCTION = 4, LEAST_ROOM = 16384 };

typedef struct Entry {
    const PreparedFunction *function;
    ArenaChunk *chunks; /* hold this entry too */
} Entry;

struct FunctionCache {
    _Atomic int64_t room; /* in instructions */
    uint32_t count;
    _Atomic(const Entry *) entries[];
};

FunctionCache *function_cache_create(const Module *source)
{
    uint32_t count = source->function_count + WHOLE_MODULE_ENTRIES;
    FunctionCache *cache = calloc(1, sizeof *cache + count * sizeof *cache->entries);
    if (cache) {
        cache->room = (int64_t)source->count * ROOM_PER_INSTRUCTION + LEAST_ROOM;
        cache->count = count;
    }
    return cache;
}

void function_cache_destroy(FunctionCache *cache)
{
    for (uint32_t i = 0; cache && i < cache->count; i++)
        if (cache->entries[i])
            arena_free(&(Arena){.first = cache->entries[i]->chunks});
    free(cache);
}

const PreparedFunction *function_cache_find(FunctionCache *cache, uint32_t index)
{
    const Entry *entry = cache->entries[index];
    return entry ? entry->function : NULL;
}

void function_cache_offer(FunctionCache *cache, uint32_t index, const PreparedFunction *prepared,
                          Arena *home)
{
    if (cache->room <= 0)
        return;
    Entry *entry = ARENA_ARRAY(home, Entry, 1);
    *entry = (Entry){prepared, home->first};
    const Entry *vacant = NULL;
    if (!atomic_compare_exchange_strong(&cache->entries[index], &vacant, entry))
        return;
    cache->room -= prepared->m.count;
    home->first = NULL;
    home->top = (ArenaMark){0};
}
