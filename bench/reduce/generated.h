/* The random suite's shaders, behind a header that brings in none of that suite's names. */
#ifndef SPVCACHE_BENCH_REDUCE_GENERATED_H
#define SPVCACHE_BENCH_REDUCE_GENERATED_H

#include "tests/support/support.h"

TestBytes generated_shader(int seed);

#endif
