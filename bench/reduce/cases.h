/* The shaders to reduce, each with its test, and the two reducers. */
#ifndef SPVCACHE_BENCH_REDUCE_CASES_H
#define SPVCACHE_BENCH_REDUCE_CASES_H

#include "bench/support/optimizers.h"

/* The first two are trivial; the others run shaders on the device. */
typedef enum Fault { FAULT_OPCODE, FAULT_LOOP, FAULT_SWAP, FAULT_BROKEN } Fault;

typedef struct Case {
    const char *name; /* "loop-gamescope" */
    Fault fault;
    const char *origin;       /* the shader's file or seed */
    const char *folder;       /* is left with input.spv, ours.spv, peer.spv and the logs */
    const char *input;        /* its path */
    const char *arguments[3]; /* for the test: its kind, A and B */
} Case;

typedef struct Reduction {
    double bytes;
    double runs; /* of the test */
    double seconds;
    double invalid;         /* what spirv-val rejects: our candidates, or the peer's output */
    const char *unfinished; /* why the peer has no final size, or NULL */
} Reduction;

static inline bool case_is_trivial(const Case *chosen)
{
    return chosen->fault <= FAULT_LOOP;
}

/* cases.c */

/* Sets the name and the fault. False once `index` is past the last. */
bool case_at(int index, Case *chosen);
/* Finds the shader and the test's arguments, and writes the input. */
void case_prepare(int index, const char *large, const char *packaged, Case *chosen);

/* reducers.c */

/* Relative where the build folder is, since spirv-reduce hands its test to a shell unquoted. */
const char *built_path(const char *name);
bool case_shows_fault(const Case *chosen, const char *path);
/* An output that has lost the fault, or an invalid one of ours, ends the benchmark. */
Reduction ours_reduce(const Case *chosen);
Reduction peer_reduce(const Case *chosen, const char *program);

#endif
