/* Catches the failure of an attempt, and either tries a simpler way or says what went wrong. */
#ifndef SPVCACHE_PASSES_RETRIES_H
#define SPVCACHE_PASSES_RETRIES_H

#include "passes/optimizer.h"
#include "passes/result.h"

/* As run_attempt(), but it always returns. `trace` may be NULL. */
void run_with_retries(Optimizer *optimizer, const Optimizer *prepared,
                      const OptimizeOptions *options, Trace *trace, OptimizeResult *result);

#endif
