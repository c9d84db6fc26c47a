/* Chooses the way that gives the smaller module. */
#ifndef SPVCACHE_PASSES_FOR_SIZE_H
#define SPVCACHE_PASSES_FOR_SIZE_H

#include "passes/optimizer.h"
#include "passes/result.h"

/* As run_with_retries(), which is all that it does unless the options ask for size. */
void run_smallest(Optimizer *optimizer, const Optimizer *prepared, const OptimizeOptions *options,
                  Trace *trace, OptimizeResult *result);

#endif
