/* The two optimizers, each timed in this process, and the sets of modules that they are given. */
#ifndef SPVCACHE_BENCH_CONTENDERS_CONTENDERS_H
#define SPVCACHE_BENCH_CONTENDERS_CONTENDERS_H

#include "passes/optimize.h"
#include "tests/support/support.h"

typedef struct Outcome {
    bool optimized;
    TestBytes code; /* good until the same optimizer runs again */
    double seconds;
} Outcome;

typedef struct Input {
    const char *path;
    TestBytes code;
} Input;

typedef struct InputSet {
    const char *name;
    Input *inputs;
    size_t count;
} InputSet;

enum { SET_LARGE, SET_PACKAGED }; /* the first two */

typedef struct InputSets {
    InputSet *sets;
    size_t count;
} InputSets;

/* inputs.c: what cannot be read ends the benchmark. */

Input input_read(const char *path);
InputSet input_set_read(const char *folder); /* every .spv file, at any depth */
/* From the arguments LARGE PACKAGED [CORPUS], which end with NULL: those two, and
 * then a set for each top-level folder of the third. */
InputSets input_sets_read(char **folders);

/* ours.c: a fallback or a refusal ends the benchmark. */

Outcome ours_optimize(Input input, OptimizeOptions options);
Outcome ours_optimize_prepared(Input input, const PreparedModule *prepared,
                               OptimizeOptions options);

/* peer.c: spirv-opt and spirv-val, from a SPIRV-Tools library that is chosen at run time. */

/* Loads libSPIRV-Tools-opt.so, or ends the benchmark. Returns its version. */
const char *peer_load(const char *library);
bool peer_accepts(TestBytes code);
bool peer_has_pass(const char *flag);

/*
 * Runs spirv-opt with these flags, its validator off, and the interface, bindings and
 * specialization constants preserved. Setting up its passes is not timed.
 */
Outcome peer_optimize(TestBytes code, const char **flags, size_t flag_count);

#endif
