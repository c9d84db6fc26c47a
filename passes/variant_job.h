/* The part of a job that only a variant has: from a loaded module and values to bytes. */
#ifndef SPVCACHE_PASSES_VARIANT_JOB_H
#define SPVCACHE_PASSES_VARIANT_JOB_H

#include "passes/optimizer.h"

static inline bool is_variant(const OptimizeOptions *options)
{
    return options->spec_count || (options->flags & OPTIMIZE_FREEZE);
}

/* `loaded` is `optimizer` or a prepared module's. Either way a variant is made alike, and so has
 * the same bytes. `ignored` gets what specialize() returns. */
Binary make_variant(Optimizer *optimizer, const Optimizer *loaded, const OptimizeOptions *options,
                    Plan *plan, const SpecValue **ignored);

/* Fails the job if a default is not allowed where it is used. No pass runs, so it takes modules
 * that are not on the allow-list too. */
void check_defaults(Optimizer *optimizer, const void *code, size_t size);

#endif
