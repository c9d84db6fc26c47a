/* One try at a job, which any part may leave by raising a failure. */
#ifndef SPVCACHE_PASSES_ATTEMPT_H
#define SPVCACHE_PASSES_ATTEMPT_H

#include "passes/optimizer.h"
#include "passes/result.h"

/* `result` comes in holding the input. `prepared` has loaded it already, or is NULL. */
void run_attempt(Optimizer *optimizer, const Optimizer *prepared, const OptimizeOptions *options,
                 Plan *plan, OptimizeResult *result);

#endif
