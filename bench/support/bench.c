/* The clock, order statistics and the table of results. */
#include "bench/support/bench.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define ROW_FORMAT "%-48s %14s %14s %9s %10s  %s\n"

typedef struct Cell {
    char text[32];
} Cell;

double bench_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int compare_samples(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double bench_percentile(double *samples, size_t count, double fraction)
{
    qsort(samples, count, sizeof *samples, compare_samples);
    size_t rank = (size_t)(fraction * (double)count);
    return samples[rank < count ? rank : count - 1];
}

double bench_median(double *samples, size_t count)
{
    return bench_percentile(samples, count, 0.5);
}

static Cell quantity(double value, const char *unit)
{
    Cell cell;
    int decimals = !*unit ? 0 : value < 10 ? 2 : value < 1000 ? 1 : 0;
    snprintf(cell.text, sizeof cell.text, "%.*f %s", decimals, value, unit);
    return cell;
}

static Cell bound(const char *relation, double target, const char *unit)
{
    Cell cell;
    snprintf(cell.text, sizeof cell.text, "%s %g %s", relation, target, unit);
    return cell;
}

void bench_print_header(const char *title)
{
    printf("\n%s\n" ROW_FORMAT, title, "measure", "ours", "peer", "ratio", "target", "result");
}

static bool meets_target(BenchRow row, double ratio)
{
    if (row.goal == BENCH_UNDER_ABSOLUTE)
        return row.ours < row.target;
    return row.goal == BENCH_AT_MOST ? ratio <= row.target : ratio >= row.target;
}

void bench_print_row(BenchRow row)
{
    double ratio = row.goal == BENCH_TIMES_FASTER ? row.peer / row.ours : row.ours / row.peer;
    if (row.ours == row.peer)
        ratio = 1; /* also when both are 0 */
    Cell ours = quantity(row.ours, row.unit), peer = {"-"}, times = {"-"}, target = {"-"};
    if (row.goal != BENCH_UNDER_ABSOLUTE) {
        peer = quantity(row.peer, row.unit);
        snprintf(times.text, sizeof times.text, "%.*f x", ratio < 2 ? 3 : 1, ratio);
    }
    const char *result = "-";
    if (row.target != BENCH_NO_TARGET) {
        target = row.goal == BENCH_UNDER_ABSOLUTE
                     ? bound("<", row.target, row.unit)
                     : bound(row.goal == BENCH_AT_MOST ? "<=" : ">=", row.target, "x");
        result = meets_target(row, ratio) ? "met" : "MISSED";
    }
    printf(ROW_FORMAT, row.measure, ours.text, peer.text, times.text, target.text, result);
    fflush(stdout);
}

void bench_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}
