/* Stops a job part of the way, for finding the pass behind a fault. It is no option, so that no
 * request to the daemon can ask for it. */
#ifndef SPVCACHE_PASSES_TRACE_H
#define SPVCACHE_PASSES_TRACE_H

#include "passes/optimize.h"

/* No job has as many steps. As a limit, it alone lets compact-ids run. */
enum { TRACE_ALL_STEPS = 160 };

/* In a set of passes, bit n is the pass that optimizer_pass_info() lists at index n. */
typedef struct Trace {
    uint32_t step_limit;
    uint32_t held_back; /* passes to leave out of the step that reaches the limit */

    /* The passes of each step. One is noted before it starts, so that a crash leaves a record. */
    uint32_t steps[TRACE_ALL_STEPS];
    uint32_t step_count;
} Trace;

/* As optimize(). Wherever it stops, the result is a finished, valid module. */
void optimize_traced(Optimizer *optimizer, const void *code, size_t size,
                     const OptimizeOptions *options, Trace *trace, OptimizeResult *result);

#endif
