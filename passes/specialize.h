/* Makes the variant of a module for one entry point and one set of specialization values. */
#ifndef SPVCACHE_PASSES_SPECIALIZE_H
#define SPVCACHE_PASSES_SPECIALIZE_H

#include "ir/module.h"
#include "passes/options.h"

/* Turns constants into plain ones; the passes do the folding. Fails the job as invalid if the entry
 * point is missing or a value has the wrong size. Must come before constants are interned.
 * Returns the first value whose id the module lacks, or NULL. */
const SpecValue *specialize(Module *m, const OptimizeOptions *options);

#endif
