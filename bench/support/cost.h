/* What one run of a command takes. For benchmarks that run inside a test. */
#ifndef SPVCACHE_BENCH_SUPPORT_COST_H
#define SPVCACHE_BENCH_SUPPORT_COST_H

typedef struct Cost {
    double seconds;
    double peak_megabytes;     /* of the largest among the command and its children */
    double own_peak_megabytes; /* of the command alone; 0 if it ended within a few milliseconds */
    const char *output;        /* of both streams */
} Cost;

/* A failure ends the benchmark. */
Cost cost_of(const char *const *argv);

#endif
