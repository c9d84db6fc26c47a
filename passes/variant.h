/* Makes a specialized variant as a new module, at a cost that depends on what is left alive. */
#ifndef SPVCACHE_PASSES_VARIANT_H
#define SPVCACHE_PASSES_VARIANT_H

#include "ir/copy.h"
#include "passes/function_cache.h"

/* Completes a copy that was just started and specialized. Its source must have current CFGs.
 * If it `prunes`, constants are folded first, and the blocks that they rule out are never copied.
 */
void variant_build(Copy *copy, bool prunes);

typedef struct Linker {
    FunctionCache *cache; /* of the source; may be NULL */
    Arena *draft;
    Arena *home; /* is for keeping */
    const char **running;
} Linker;

/* Completes the copy from prepared functions, and tells `plan` what is left to do. The result is
 * the same whatever the cache holds. */
void variant_link(Linker *linker, Copy *copy, Plan *plan);

#endif
