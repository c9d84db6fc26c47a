/* The measurements. Each prints its rows; the daemon and its peer take turns within each. */
#ifndef SPVCACHE_BENCH_DAEMON_MEASURES_H
#define SPVCACHE_BENCH_DAEMON_MEASURES_H

#include "bench/daemon/workload.h"

/* latency.c */
void measure_hits(const char *daemon, const Workload *workload, int modules);
void measure_misses(const char *daemon, const Workload *workload);
void measure_hits_during_warm_up(const char *daemon, const Workload *hits, const Workload *warmed);

/* throughput.c */
void measure_throughput(const char *daemon, const char *memcached, const Workload *workload);

/* memory.c */
void measure_idle_memory(pid_t daemon);

#endif
