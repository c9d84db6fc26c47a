/* The parts of the benchmark. They run inside a test, which gives them a scratch folder. */
#ifndef SPVCACHE_BENCH_PRECOMPILE_PRECOMPILE_H
#define SPVCACHE_BENCH_PRECOMPILE_PRECOMPILE_H

#include "bench/support/optimizers.h"

#include <stdint.h>

/* archives.c: each returns the path of a new archive. */

/* Graphics pipelines of two small shaders, each with other constants and state. */
const char *archive_of_variants(uint32_t count);

/* A pipeline for each module. They are fit only for measuring their size. */
const char *archive_of_modules(InputSet set);

/* The distinct entries of the archives but their links: as they are, or deflated by our writer. */
const char *archive_merged(TestPaths archives, bool deflate_anew);

/* recording.c */

/* Makes the archive's pipelines the recording of a game of that name, and returns its size. */
uint64_t record_archive(const char *archive, const char *game);

#endif
