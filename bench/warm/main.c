/* The rate of `spvcache warm` beside spirv-opt's, a second run, its memory, and `export`. */
#include "bench/support/bench.h"
#include "bench/warm/warm.h"

#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { ROUNDS = 3, TIMES_THE_RATE = 50, MOST_MEGABYTES = 200, TIMEOUT_SECONDS = 3600 };

/* An archive has copies of its set up to about this much code, so that start-up does not decide. */
enum { ARCHIVE_BYTES = 48 << 20 };

static const double second_run_share = 0.02;
static const double slow_seconds = 0.1;
static const OptimizeOptions as_warmed = {.flags = OPTIMIZE_KEEP_DEBUG};
static char **arguments;

static double count_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

/* Negative if the module is not valid, or spirv-opt fails on it. */
static double time_peer_on(Input input)
{
    double seconds[ROUNDS];
    size_t count = 0;
    if (!peer_accepts(input.code))
        return -1;
    while (count < ROUNDS && (count == 0 || seconds[0] < slow_seconds)) {
        Outcome outcome = peer_optimize(input.code, (const char *[]){"-O"}, 1);
        if (!outcome.optimized)
            return -1;
        seconds[count++] = outcome.seconds;
    }
    return bench_median(seconds, count);
}

/* Drops the modules that either side leaves alone, and returns the peer's time for the rest. */
static double time_peer(InputSet *set)
{
    size_t kept = 0;
    double total = 0;
    for (size_t i = 0; i < set->count; i++) {
        double seconds = time_peer_on(set->inputs[i]);
        if (seconds >= 0 && ours_optimize(set->inputs[i], as_warmed).optimized) {
            set->inputs[kept++] = set->inputs[i];
            total += seconds;
        }
    }
    set->count = kept;
    return total;
}

/* Each module once, as a worker meets them. */
static double time_optimizer(InputSet set)
{
    double total = 0;
    for (size_t i = 0; i < set.count; i++)
        total += ours_optimize(set.inputs[i], as_warmed).seconds;
    return total;
}

static void print_second_run(double second, double first)
{
    bench_print_row((BenchRow){"a second run, against the first", "ms", second * 1e3, first * 1e3,
                               BENCH_AT_MOST, second_run_share});
}

static void measure_set(InputSet set)
{
    double peer_seconds = time_peer(&set);
    size_t bytes = 0;
    for (size_t i = 0; i < set.count; i++)
        bytes += set.inputs[i].code.size;
    if (bytes == 0)
        return;
    size_t copies = ARCHIVE_BYTES / bytes + 1;
    const char *archive = archive_of_copies(set, copies);
    double first[ROUNDS];
    double second[ROUNDS];
    double optimizer[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        daemon_start_afresh();
        first[round] = warm_cost(archive).seconds;
        second[round] = warm_cost(archive).seconds;
        optimizer[round] = time_optimizer(set);
    }
    double seconds = bench_median(first, ROUNDS);
    bench_print_header(test_format("%s: %zu modules, %zu KB, %zu times in one archive", set.name,
                                   set.count, bytes / 1000, copies));
    double on_all_cores = count_cores() * (double)set.count;
    bench_print_row((BenchRow){"modules, against spirv-opt -O", "/s",
                               (double)(copies * set.count) / seconds, on_all_cores / peer_seconds,
                               BENCH_AT_LEAST, TIMES_THE_RATE});
    bench_print_row((BenchRow){"  our optimizer alone, timed like spirv-opt", "/s",
                               on_all_cores / bench_median(optimizer, ROUNDS),
                               on_all_cores / peer_seconds, BENCH_AT_LEAST, BENCH_NO_TARGET});
    print_second_run(bench_median(second, ROUNDS), seconds);
    fflush(stdout);
}

START_TEST(measure_rates)
{
    printf(
        "\n`spvcache warm` on %.0f cores, from an empty cache until all is on disk, median of %d "
        "rounds.\nspirv-opt %s runs in process, with no file to read or write; its rate is one "
        "core's times the cores.\n",
        count_cores(), ROUNDS, peer_load(arguments[0]));
    const char *corpus = arguments[3];
    if (corpus && test_find_files(corpus, ".spv").count == 0)
        arguments[3] = NULL;
    InputSets all = input_sets_read(arguments + 1);
    for (size_t i = 0; i < all.count; i++)
        measure_set(all.sets[i]);
    if (corpus)
        measure_set(archive_modules(corpus));
}

START_TEST(measure_huge)
{
    const char *archive = archive_huge(input_set_read(arguments[1]));
    struct stat file;
    ck_assert_int_eq(stat(archive, &file), 0);
    daemon_start_afresh();
    Cost first = warm_cost(archive);
    Cost second = warm_cost(archive);
    bench_print_header(
        test_format("300,000 modules and pipelines in %.2f GB", (double)file.st_size / 1e9));
    bench_print_row((BenchRow){"peak memory of the command", "MB", first.peak_megabytes, 0,
                               BENCH_UNDER_ABSOLUTE, MOST_MEGABYTES});
    print_second_run(second.seconds, first.seconds);
    fflush(stdout);
}

START_TEST(measure_export)
{
    export_measure(input_set_read(arguments[1]));
}

int main(int argc, char **argv)
{
    bool huge = argc == 3 && strcmp(argv[1], "--huge") == 0;
    bool exports = argc == 3 && strcmp(argv[1], "--export") == 0;
    if (!huge && !exports && argc != 4 && argc != 5)
        bench_fail("usage: %s PEER_LIBRARY LARGE PACKAGED [CORPUS], or --huge or --export PACKAGED",
                   argv[0]);
    arguments = argv + 1;
    TCase *measures = tcase_create("warm");
    tcase_set_timeout(measures, TIMEOUT_SECONDS);
    tcase_add_test(measures, huge ? measure_huge : exports ? measure_export : measure_rates);
    return test_main("warm-up benchmark", TEST_CASES(measures));
}
