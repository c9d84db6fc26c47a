/* One run of the optimizer, whole or cut short, in a process of its own since it may crash. */
#ifndef SPVCACHE_TOOLS_FAULT_TEST_PROBE_H
#define SPVCACHE_TOOLS_FAULT_TEST_PROBE_H

#include "passes/optimize.h"
#include "passes/trace.h"
#include "tools/common/input.h"

typedef enum ProbeEnd {
    PROBE_NOT_RUN, /* for want of a process or of memory */
    PROBE_OPTIMIZED,
    PROBE_UNCHANGED,
    PROBE_INVALID,
    PROBE_FELL_BACK,
    PROBE_CRASHED, /* or took too long */
} ProbeEnd;

typedef struct Probe {
    ProbeEnd end;
    Input module; /* if optimized; the caller frees it */
    Trace trace;
    char reason[OPTIMIZE_REASON_SIZE];
} Probe;

/* `step_limit` and `held_back` are those of a Trace. */
Probe probe_run(const Input *input, const OptimizeOptions *options, uint32_t step_limit,
                PassSet held_back);

/* True if the optimizer itself went wrong. */
bool probe_failed(const Probe *probe);

#endif
