/* The sets of pipelines that are launched. */
#ifndef SPVCACHE_BENCH_LAYER_PROGRAMS_H
#define SPVCACHE_BENCH_LAYER_PROGRAMS_H

#include "bench/contenders/contenders.h"
#include "bench/layer/launch.h"

/* Of generated shaders, which must all work. */
Program program_of_large(InputSet set);
Program program_of_ubershader(const char *folder); /* one module, several variants */

/* Of real shaders, less those that either optimizer leaves alone or that the driver refuses. */
Program program_of_specialized(InputSet set); /* those with constants, given their defaults */
Program program_of_optimized(InputSet set);   /* after spirv-opt -O */

Program program_create(const char *name, size_t room);

#endif
