/* The first stage for a module that is optimized whole, with its specialization constants open. */
#ifndef SPVCACHE_PASSES_PREPARED_WHOLE_H
#define SPVCACHE_PASSES_PREPARED_WHOLE_H

#include "passes/function_cache.h"

/* Runs the passes on `m`, and tells `plan` what is left to do. If there is a `cache`, it is offered
 * a clone, which is made in `home`. */
void prepare_whole(Module *m, Plan *plan, FunctionCache *cache, Arena *home, const char **running);

/* Tells `plan` the same, for `m`, a clone of what a cache has kept. */
void resume_whole(const PreparedFunction *prepared, Module *m, Plan *plan);

#endif
