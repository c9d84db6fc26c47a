/* Which passes run, and in what order. */
#ifndef SPVCACHE_PASSES_PIPELINE_H
#define SPVCACHE_PASSES_PIPELINE_H

#include "passes/pass.h"
#include "passes/plan.h"

/* `*running` names the pass at work, for whoever catches a failure. */
void pipeline_run(Module *m, const Plan *plan, const char **running);

#endif
