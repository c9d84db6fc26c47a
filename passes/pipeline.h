/* Which passes run, and in what order. */
#ifndef SPVCACHE_PASSES_PIPELINE_H
#define SPVCACHE_PASSES_PIPELINE_H

#include "passes/pass_info.h"
#include "passes/plan.h"

/* Unrolling may add as many instructions as the module has, and these. Past that, a driver unrolls
 * a loop sooner than it reads the copies. */
enum { UNROLL_ALLOWANCE = 512 };

static inline Carried pipeline_fresh_start(const Module *m)
{
    return (Carried){.unroll_budget = m->read_count + UNROLL_ALLOWANCE};
}

/* The passes that share the simplifying walk. */
#define WALK                                                                                       \
    (PASS_SET(PASS_SIMPLIFY) | PASS_SET(PASS_DEAD_BRANCHES) | PASS_SET(PASS_INSERT_EXTRACT) |      \
     PASS_SET(PASS_COMBINE_CHAINS) | PASS_SET(PASS_LOCAL_REDUNDANCY) | PASS_SET(PASS_REDUNDANCY) | \
     PASS_SET(PASS_FORWARD_STORES))

/* Runs the passes in `job->active`, for a pass that is made of others. */
void pipeline_run_pass(Job *job, const PassInfo *pass);

/* Counts a step that runs outside pipeline_run(), and gives those of its passes that may run. */
PassSet pipeline_trace_step(const Plan *plan, PassSet passes);

/* `*running` names the pass at work, for whoever catches a failure. */
void pipeline_run(Module *m, const Plan *plan, const char **running);

#endif
