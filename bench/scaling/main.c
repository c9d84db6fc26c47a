/* How time and memory grow with the input, and the peak memory of one job. */
#include "bench/support/bench.h"
#include "bench/support/optimizers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 15, FACTOR = 10, MOST_GROWTH = 12 };
enum { MEMORY_PER_BYTE = 20, MEMORY_ALLOWANCE = 4000000 };
static const double seconds_per_axis = 2;
static const char smaller_suffix[] = ".1x.comp.spv", larger_suffix[] = ".10x.comp.spv";

typedef struct Job {
    Input input;
    double peak_bytes;
    double allowed_bytes;
} Job;

typedef struct Axis {
    Input inputs[2]; /* the smaller one first */
    double seconds[2];
} Axis;

static double status_bytes(const char *field)
{
    char line[256];
    double kilobytes = -1;
    FILE *status = fopen("/proc/self/status", "re");
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, field, strlen(field)) == 0)
            kilobytes = strtod(line + strlen(field), NULL);
    if (kilobytes < 0)
        bench_fail("/proc/self/status gives no %s", field);
    fclose(status);
    return kilobytes * 1024;
}

/* The input, and what the job adds to the resident memory, less the program's own code. */
static void record_job_memory(void *data)
{
    Job *job = data;
    double before = status_bytes("RssAnon:");
    size_t input = job->input.code.size;
    size_t output = ours_optimize(job->input, (OptimizeOptions){0}).code.size;
    job->peak_bytes = status_bytes("VmHWM:") - status_bytes("RssFile:") - before + (double)input;
    job->allowed_bytes =
        (double)(MEMORY_PER_BYTE * (input > output ? input : output)) + MEMORY_ALLOWANCE;
}

/* This process never optimizes, so that each child starts without memory to reuse. */
static Job peak_memory(Input input)
{
    Job job = {.input = input};
    if (!bench_in_child(record_job_memory, &job, sizeof job))
        bench_fail("the job on %s did not finish", input.path);
    return job;
}

static double mean_seconds(Input input, int runs)
{
    double seconds = 0;
    for (int run = 0; run < runs; run++) {
        Outcome outcome = ours_optimize(input, (OptimizeOptions){0});
        if (!outcome.optimized)
            bench_fail("%s was not optimized", input.path);
        seconds += outcome.seconds;
    }
    return seconds / runs;
}

/* The smaller input runs ten times a round, so that other processes disturb both alike. */
static void time_axis(void *data)
{
    Axis *axis = data;
    double seconds[2][ROUNDS], end = bench_now() + seconds_per_axis;
    size_t rounds = 0;
    for (; rounds < ROUNDS && bench_now() < end; rounds++) {
        seconds[0][rounds] = mean_seconds(axis->inputs[0], FACTOR);
        seconds[1][rounds] = mean_seconds(axis->inputs[1], 1);
    }
    for (int size = 0; size < 2; size++)
        axis->seconds[size] = bench_median(seconds[size], rounds);
}

static void measure_axis(const char *smaller_path)
{
    const char *stem =
        test_format("%.*s", (int)(strlen(smaller_path) - strlen(smaller_suffix)), smaller_path);
    Axis axis = {
        .inputs = {input_read(smaller_path), input_read(test_format("%s%s", stem, larger_suffix))}};
    if (!bench_in_child(time_axis, &axis, sizeof axis))
        bench_fail("the jobs on %s did not finish", stem);
    const char *name =
        test_format("%s, %zu to %zu KB", basename(stem), axis.inputs[0].code.size / 1000,
                    axis.inputs[1].code.size / 1000);
    bench_print_row((BenchRow){name, "ms", axis.seconds[1] * 1e3, axis.seconds[0] * 1e3,
                               BENCH_AT_MOST, MOST_GROWTH});
    bench_print_row((BenchRow){"  its memory", "MB", peak_memory(axis.inputs[1]).peak_bytes / 1e6,
                               peak_memory(axis.inputs[0]).peak_bytes / 1e6, BENCH_AT_MOST,
                               MOST_GROWTH});
}

static void measure_peak(InputSet set)
{
    Job worst = peak_memory(set.inputs[0]);
    for (size_t i = 1; i < set.count; i++) {
        Job job = peak_memory(set.inputs[i]);
        if (job.peak_bytes / job.allowed_bytes >= worst.peak_bytes / worst.allowed_bytes)
            worst = job;
    }
    bench_print_row(
        (BenchRow){test_format("%s: %s", basename(set.name), basename(worst.input.path)), "MB",
                   worst.peak_bytes / 1e6, worst.allowed_bytes / 1e6, BENCH_AT_MOST, 1});
}

int main(int argc, char **argv)
{
    if (argc < 2)
        bench_fail("usage: %s SCALING [FOLDER...]", argv[0]);
    bench_print_header("Ten times the input along one axis; the peer is the smaller input");
    TestPaths smaller = test_find_files(argv[1], smaller_suffix);
    for (size_t i = 0; i < smaller.count; i++)
        measure_axis(smaller.paths[i]);

    bench_print_header("Peak memory of each set's worst job; the peer is 20 times the larger of "
                       "input and output, plus 4 MB");
    for (int i = 1; i < argc; i++)
        measure_peak(input_set_read(argv[i]));
    return EXIT_SUCCESS;
}
