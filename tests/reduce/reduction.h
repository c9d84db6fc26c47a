/* Whole reductions, under tests that are functions of the candidate's bytes. */
#ifndef SPVCACHE_TESTS_REDUCE_REDUCTION_H
#define SPVCACHE_TESTS_REDUCE_REDUCTION_H

#include "tests/reduce/harness.h"

typedef struct Reduction Reduction;

struct Reduction {
    ReduceOptions options;

    /* A candidate shows the fault if it meets each of these that is not zero. */
    SpvOp survivors[2];
    uint64_t seed; /* one in three does, of those with at least two thirds of the input's size */
    bool (*also)(Reduction *reduction, const ReduceCandidate *candidate); /* asked first */

    size_t most_batches; /* the host refuses to test more, unless this is zero */
    size_t most_kept;    /* and stops once it has kept this many */

    /* What happened. */
    TestBytes input;
    TestBytes best;
    ReduceResult result;
    size_t offered;
    size_t batches;
    size_t widest_batch;
    size_t kept;
};

Reduction *reduction_run(TestBytes input, Reduction settings);

size_t count_opcode(TestBytes code, SpvOp op);
TestBytes bytes_of(const ReduceCandidate *candidate);

/* A generated compute shader. Seeds take the SPIR-V versions in turn. */
TestBytes random_module(uint64_t seed);

/* In SSA form. Compilers leave nearly all values in variables. */
TestBytes with_phis(TestBytes code);

#endif
