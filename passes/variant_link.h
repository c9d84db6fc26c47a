/* Makes a variant as a new module from prepared functions, each when it turns out to be needed. */
#ifndef SPVCACHE_PASSES_VARIANT_LINK_H
#define SPVCACHE_PASSES_VARIANT_LINK_H

#include "passes/function_cache.h"

typedef struct Linker {
    FunctionCache *cache; /* of the source; may be NULL */
    Arena *draft;
    Arena *home; /* is for keeping */
    const char **running;
} Linker;

/* Completes a copy that was just started and specialized, and tells `plan->carried` what is left to
 * do. The result is the same whatever the cache holds. */
void variant_link(Linker *linker, Copy *copy, const Plan *plan);

#endif
