/* Makes a specialized variant as a new module, at a cost that depends on what is left alive. */
#ifndef SPVCACHE_PASSES_VARIANT_H
#define SPVCACHE_PASSES_VARIANT_H

#include "ir/copy.h"
#include "passes/function_cache.h"

/* Whether constants are folded first, so that the blocks which they rule out are never copied. */
bool variant_prunes(const Plan *plan);

/* Completes a copy that was just started and specialized. Its source must have current CFGs. */
void variant_build(Copy *copy, bool prunes);

/* Whether variant_link() takes the place of variant_build(). No value has a part in the answer. */
bool variant_can_link(const Module *source, const Plan *plan);

typedef struct Linker {
    FunctionCache *cache; /* of the source; may be NULL */
    Arena *draft;
    Arena *home; /* is for keeping */
    const char **running;
    uint32_t unroll_budget;
} Linker;

/* Completes the copy from prepared functions, and tells `plan` what is left to do. The result is
 * the same whatever the cache holds. */
void variant_link(Linker *linker, Copy *copy, Plan *plan);

#endif
