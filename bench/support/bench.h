/* What every benchmark shares: a clock, order statistics, the table of results, child processes. */
#ifndef SPVCACHE_BENCH_SUPPORT_BENCH_H
#define SPVCACHE_BENCH_SUPPORT_BENCH_H

#include <stdbool.h>
#include <stddef.h>

typedef enum BenchGoal {
    BENCH_AT_MOST,        /* ours / peer <= target */
    BENCH_AT_LEAST,       /* ours / peer >= target */
    BENCH_TIMES_FASTER,   /* peer / ours >= target */
    BENCH_UNDER_ABSOLUTE, /* ours < target, in the row's unit; there is no peer */
} BenchGoal;

/* As a target: the row only shows its ratio. */
enum { BENCH_NO_TARGET = 0 };

typedef struct BenchRow {
    const char *measure;
    const char *unit; /* of `ours` and `peer`: "us", "ms", "MB", "/s", or "" for a count */
    double ours;
    double peer;
    BenchGoal goal;
    double target;
} BenchRow;

double bench_now(void); /* seconds on the monotonic clock */

/* Both sort `samples`, of which there must be at least one. `fraction` is from 0 to 1. */
double bench_percentile(double *samples, size_t count, double fraction);
double bench_median(double *samples, size_t count);

void bench_print_header(const char *title);
void bench_print_row(BenchRow row);

/* Runs `work` on a copy of `data` in a child process, and copies it back. False if it died. */
bool bench_in_child(void (*work)(void *data), void *data, size_t size);

/* Says why the benchmark cannot go on, and exits with status 1. */
_Noreturn void bench_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
