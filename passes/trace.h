/* Watches a job, or stops it part of the way to find the pass behind a fault. It is no option, so
 * that no request to the daemon can ask for it. */
#ifndef SPVCACHE_PASSES_TRACE_H
#define SPVCACHE_PASSES_TRACE_H

#include "passes/pass_id.h"

/* No job has as many steps. As a limit, it alone lets compact-ids run. */
enum { TRACE_ALL_STEPS = 160 };

typedef struct Module Module;

typedef enum TraceStage {
    TRACE_READ,       /* read and checked, and rid of NonSemantic debug information */
    TRACE_SPECIALIZE, /* reported even if the options ask for none */
    TRACE_PASSES,
} TraceStage;

/* Called as each stage and each step ends. It must leave the module as it is. */
typedef void TraceObserver(void *context, TraceStage stage, PassSet passes, const Module *m);

typedef struct Trace {
    uint32_t step_limit;
    PassSet held_back; /* passes to leave out of the step that reaches the limit */

    TraceObserver *observe; /* may be NULL */
    void *context;

    /* The passes of each step. One is noted before it starts, so that a crash leaves a record. */
    PassSet steps[TRACE_ALL_STEPS];
    uint32_t step_count;
} Trace;

static inline void trace_report(const Trace *trace, TraceStage stage, PassSet passes,
                                const Module *m)
{
    if (trace && trace->observe)
        trace->observe(trace->context, stage, passes, m);
}

#endif
