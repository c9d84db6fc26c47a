/* The prepared functions of one module. Any number of threads may use it at once, with no lock. */
#ifndef SPVCACHE_PASSES_FUNCTION_CACHE_H
#define SPVCACHE_PASSES_FUNCTION_CACHE_H

#include "ir/debug.h"
#include "passes/prepared_function.h"

typedef struct FunctionCache FunctionCache;

FunctionCache *function_cache_create(const Module *source); /* NULL without memory */
void function_cache_destroy(FunctionCache *cache);

/* After the functions comes the whole module, without and with its debug information. */
enum { WHOLE_MODULE_ENTRIES = 2 };

static inline uint32_t whole_module_index(const Module *source)
{
    return source->function_count + has_debug_info(source);
}

/* `index` is that, or a function's place in the source. NULL if it is not there. */
const PreparedFunction *function_cache_find(FunctionCache *cache, uint32_t index);

/* Takes over and empties `home`, which holds `prepared` and nothing else, unless the cache has
 * that function by now, or several times as many instructions as the source. */
void function_cache_offer(FunctionCache *cache, uint32_t index, const PreparedFunction *prepared,
                          Arena *home);

#endif
