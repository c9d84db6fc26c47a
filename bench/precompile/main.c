/* A large recording: its size, and the memory and time of `spvcache precompile`. */
#include "bench/precompile/precompile.h"
#include "bench/support/bench.h"
#include "bench/support/cost.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { TIMEOUT_SECONDS = 3600, SMALL_SHARE = 10 };

static const double size_target = 0.5;
static const double flat_memory_target = 1.25;
static const double two_cores_target = 1.7;

static uint32_t pipeline_count;
static char **folders;

static double kilobytes_of(const char *path)
{
    struct stat file;
    ck_assert_int_eq(stat(path, &file), 0);
    return (double)file.st_size / 1e3;
}

static void print_size(const char *measure, const char *archive, const char *game)
{
    bench_print_row((BenchRow){measure, "KB", (double)record_archive(archive, game) / 1e3,
                               kilobytes_of(archive), BENCH_AT_MOST, size_target});
    fflush(stdout);
}

START_TEST(measure_real_sizes)
{
    for (char **folder = folders; *folder; folder++) {
        bench_print_header(test_format("%s: a recording, against an archive", *folder));
        if (test_find_files(*folder, ".spv").count > 0)
            print_size("a pipeline for each module", archive_of_modules(input_set_read(*folder)),
                       test_format("modules of %s", *folder));
        TestPaths archives = test_find_files(*folder, ".foz");
        if (archives.count == 0)
            continue;
        const char *merged = archive_merged(archives, false);
        print_size("the archives' pipelines", merged, test_format("archives of %s", *folder));
        bench_print_row((BenchRow){"our archive writer, against Fossilize", "KB",
                                   kilobytes_of(archive_merged(archives, true)),
                                   kilobytes_of(merged), BENCH_AT_MOST, BENCH_NO_TARGET});
        fflush(stdout);
    }
}

static Cost precompile(const char *game)
{
    Cost cost = cost_of(TEST_ARGS(test_built("spvcache"), "precompile", "--json", game));
    if (!test_contains(cost.output, "\"state\": \"ready\""))
        bench_fail("the game is not ready: %s", cost.output);
    return cost;
}

/* With an empty cache of the driver's, on the first few of the cores. */
static Cost precompile_afresh(const char *game, int cores)
{
    cpu_set_t all;
    cpu_set_t some;
    CPU_ZERO(&some);
    ck_assert_int_eq(sched_getaffinity(0, sizeof all, &all), 0);
    for (int core = 0; core < CPU_SETSIZE && CPU_COUNT(&some) < cores; core++)
        if (CPU_ISSET(core, &all))
            CPU_SET(core, &some);
    if (CPU_COUNT(&some) < cores)
        bench_fail("this benchmark needs %d cores", cores);
    setenv("MESA_SHADER_CACHE_DIR", test_temp_dir(), 1);
    sched_setaffinity(0, sizeof some, &some);
    Cost cost = precompile(game);
    sched_setaffinity(0, sizeof all, &all);
    return cost;
}

START_TEST(measure_replay)
{
    uint32_t few = pipeline_count / SMALL_SHARE;
    bench_print_header(test_format("%u generated pipelines, replayed on RADV", pipeline_count));
    print_size("the recording, against an archive", archive_of_variants(pipeline_count), "many");
    record_archive(archive_of_variants(few), "few");

    setenv("MESA_SHADER_CACHE_MAX_SIZE", "16G", 1);
    /* With 0, Mesa 25.0 keeps its cache in a database. */
    setenv("MESA_DISK_CACHE_MULTI_FILE", "1", 0);
    test_start_daemon(getenv("SPVCACHE_SOCKET"), test_temp_path("log"));
    Cost one_core = precompile_afresh("few", 1);
    Cost small = precompile_afresh("few", 2);
    Cost large = precompile_afresh("many", 2);
    Cost second = precompile("many");
    BenchRow rows[] = {
        {"largest process, against a tenth as many", "MB", large.peak_megabytes,
         small.peak_megabytes, BENCH_AT_MOST, flat_memory_target},
        {"the command alone, likewise", "MB", large.own_peak_megabytes, small.own_peak_megabytes,
         BENCH_AT_MOST, flat_memory_target},
        {"rate, likewise", "/s", pipeline_count / large.seconds, few / small.seconds,
         BENCH_AT_LEAST, BENCH_NO_TARGET},
        {"a tenth on two cores, against one", "ms", small.seconds * 1e3, one_core.seconds * 1e3,
         BENCH_TIMES_FASTER, two_cores_target},
        {"a second run", "ms", second.seconds * 1e3, 0, BENCH_UNDER_ABSOLUTE, 1000},
    };
    for (int i = 0; i < TEST_COUNT(rows); i++)
        bench_print_row(rows[i]);
    fflush(stdout);
}

int main(int argc, char **argv)
{
    pipeline_count = argc > 2 ? (uint32_t)strtoul(argv[1], NULL, 10) : 0;
    if (pipeline_count < SMALL_SHARE)
        bench_fail("usage: %s PIPELINES FOLDER..., with at least %d pipelines", argv[0],
                   SMALL_SHARE);
    folders = argv + 2;
    TCase *measures = tcase_create("precompile");
    tcase_set_timeout(measures, TIMEOUT_SECONDS);
    tcase_add_test(measures, measure_real_sizes);
    tcase_add_test(measures, measure_replay);
    return test_main("precompiling benchmark", TEST_CASES(measures));
}
