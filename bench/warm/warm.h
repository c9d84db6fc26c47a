/* The parts of the warm-up benchmark. They run inside a test, which gives them a scratch folder. */
#ifndef SPVCACHE_BENCH_WARM_WARM_H
#define SPVCACHE_BENCH_WARM_WARM_H

#include "bench/support/cost.h"
#include "bench/support/optimizers.h"

/* archives.c */

/* Holds each module that many times, each copy with other bytes. Returns its path. */
const char *archive_of_copies(InputSet set, size_t copies);

/* 300,000 modules and as many pipelines in over 4 GB, made of the set's module that suits best. */
const char *archive_huge(InputSet set);

/* The distinct modules of the .foz files under a folder. */
InputSet archive_modules(const char *folder);

/* command.c */

/* Starts a daemon with an empty cache, after removing any earlier one. */
void daemon_start_afresh(void);

/* These run the command to its end. A failure or a fallback ends the benchmark. */
Cost command_cost(const char *const *argv);
Cost warm_cost(const char *path);

/* export.c */

/* Fills a cache with copies of the set's small modules, and prints the time of its export. */
void export_measure(InputSet set);

#endif
