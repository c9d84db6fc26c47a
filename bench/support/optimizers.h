/* The two optimizers, each timed in this process, and the sets of modules that they are given. */
#ifndef SPVCACHE_BENCH_SUPPORT_OPTIMIZERS_H
#define SPVCACHE_BENCH_SUPPORT_OPTIMIZERS_H

#include "passes/optimize.h"
#include "tests/support/support.h"

#include <string.h>

typedef struct Outcome {
    bool optimized;
    TestBytes code; /* good until the same optimizer runs again */
    double seconds;
} Outcome;

/* A lasting copy of the code. Its data is NULL if the module was not optimized. */
static inline TestBytes outcome_keep(Outcome outcome)
{
    size_t size = outcome.code.size;
    return (TestBytes){outcome.optimized ? memcpy(test_alloc(size), outcome.code.data, size) : NULL,
                       size};
}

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

/* variants.c: values for the ubershader's specialization constants. */

enum { MAX_CONSTANTS = 256, MAX_VARIANTS = 256 };

typedef struct Variant {
    const char *text; /* "0=2 1=true" */
    SpecValue values[MAX_CONSTANTS];
    size_t count;
} Variant;

/* Reads one from each line and returns their count. Fewer than `needed` end the benchmark. */
size_t variants_read(const char *path, Variant variants[MAX_VARIANTS], size_t needed);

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
