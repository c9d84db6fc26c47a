/* The prepared functions of one module. Any number of threads may use it at once, with no lock. */
#ifndef SPVCACHE_PASSES_FUNCTION_CACHE_H
#define SPVCACHE_PASSES_FUNCTION_CACHE_H

#include "passes/prepared_function.h"

typedef struct FunctionCache FunctionCache;

FunctionCache *function_cache_create(const Module *source); /* NULL without memory */
void function_cache_destroy(FunctionCache *cache);

/* `index` is the function's place in the source; the one after the last stands for all together.
 * NULL if it is not there. */
const PreparedFunction *function_cache_find(FunctionCache *cache, uint32_t index);

/* Takes over and empties `home`, which holds `prepared` and nothing else, unless the cache has
 * that function by now, or several times as many instructions as the source. */
void function_cache_offer(FunctionCache *cache, uint32_t index, const PreparedFunction *prepared,
                          Arena *home);

#endif
