/* What AMD's shader compiler makes of one module. */
#ifndef SPVCACHE_BENCH_DRIVER_COMPILER_H
#define SPVCACHE_BENCH_DRIVER_COMPILER_H

#include "tests/support/support.h"
#include "tools/verify/verify.h"

typedef enum Statistic {
    VECTOR_REGISTERS,
    SCALAR_REGISTERS,
    VECTOR_SPILLS,
    SCALAR_SPILLS,
    SCRATCH_BYTES,
    INSTRUCTIONS,
    CYCLES,
    CODE_BYTES,
    WAVES,
    STATISTICS
} Statistic;

typedef struct Compilation {
    bool done;
    double seconds;
    double statistics[STATISTICS];
    char reason[VERIFY_REASON_SIZE]; /* why it was not done */
} Compilation;

/* Loads the driver, or ends the benchmark. Returns the device's name. */
const char *compiler_open(void);

/* Creates a pipeline for `code`, with the state that `original` needs and no cache. */
Compilation compiler_compile(TestBytes original, TestBytes code);

#endif
