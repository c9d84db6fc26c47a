/* spirv-opt and spirv-val, from a SPIRV-Tools library that is chosen at run time. */
#ifndef SPVCACHE_BENCH_OPTIMIZER_PEER_H
#define SPVCACHE_BENCH_OPTIMIZER_PEER_H

#include "tests/support/support.h"

typedef struct Outcome {
    bool optimized;
    size_t size;
    double seconds;
} Outcome;

/* Loads libSPIRV-Tools-opt.so, or ends the benchmark. Returns its version. */
const char *peer_load(const char *library);

bool peer_accepts(TestBytes code);

/*
 * Runs spirv-opt with these flags, its validator off, and the interface, bindings and
 * specialization constants preserved. Setting up its passes is not timed.
 */
Outcome peer_optimize(TestBytes code, const char **flags, size_t flag_count);

#endif
