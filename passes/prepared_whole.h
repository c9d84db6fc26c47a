/* The first stage for a module that is optimized whole, with its specialization constants open. */
#ifndef SPVCACHE_PASSES_PREPARED_WHOLE_H
#define SPVCACHE_PASSES_PREPARED_WHOLE_H

#include "passes/function_cache.h"

/* Runs the passes on `m`, and sets `plan->carried`. If there is a `cache`, it is offered a clone,
 * which is made in `home`. */
void prepare_whole(Module *m, const Plan *plan, FunctionCache *cache, Arena *home,
                   const char **running);

/* What that would have set, for a job that goes on from a clone of what a cache has kept. */
Carried resume_whole(const PreparedFunction *prepared, Arena *arena);

#endif
