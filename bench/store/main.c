/*
 * Fills a store with copies of each set of shaders, as a warm-up would, and clears half of it.
 * Each module is packed by itself, so copies take as much room as different shaders.
 */
#include "bench/support/bench.h"
#include "bench/support/optimizers.h"
#include "store/selection.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { GENERATOR_WORD = 2, SET_BYTES = 24 << 20, CLEARED_ENTRIES = 100000, TIMEOUT_SECONDS = 1800 };

static char **folders;

typedef struct Filled {
    Store *store;
    StoreConfig config;
    double input_bytes;
    double written_bytes;
    double file_bytes;
} Filled;

static double bytes_written(void)
{
    char text[256] = "";
    FILE *counters = fopen("/proc/self/io", "r");
    if (!counters || !fread(text, 1, sizeof text - 1, counters) || !strstr(text, "wchar:")) {
        bench_fail("cannot read /proc/self/io");
    }
    fclose(counters);
    return strtod(strstr(text, "wchar:") + strlen("wchar:"), NULL);
}

/* Every other entry belongs to the application "odd". */
static void put_copy(Filled *filled, TestBytes module, TestBytes code, uint32_t number,
                     StoreUse use)
{
    ((uint32_t *)module.data)[GENERATOR_WORD] = number;
    StoreKey key = {.module = {module.data, module.size},
                    .hash = store_hash(module.data, module.size)};
    const char *application = number % 2 ? "odd" : "even";
    StoreResult result = {.outcome = code.data ? STORE_OPTIMIZED : STORE_UNCHANGED,
                          .code = {code.data, code.data ? code.size : 0},
                          .application = {application, strlen(application)}};
    while (store_backlogged(filled->store)) {
        usleep(1000);
    }
    store_put(filled->store, &key, &result, use);
    filled->input_bytes += (double)module.size;
}

static Filled fill(const InputSet *set, const TestBytes *results, uint32_t entries)
{
    Filled filled = {.config = {.directory = test_temp_dir(), .max_size = 1 << 30}};
    char message[STORE_MESSAGE_SIZE];
    double before = bytes_written();
    if (store_open(&filled.config, &filled.store, message) != STORE_OPENED) {
        bench_fail("%s", message);
    }
    StoreStats stats;
    store_stats(filled.store, 0, &stats);
    for (uint32_t i = 0; i < entries; i++) {
        put_copy(&filled, set->inputs[i % set->count].code, results[i % set->count], i,
                 stats.clock);
    }
    store_flush(filled.store);
    store_stats(filled.store, 0, &stats);
    if (stats.entries != entries) {
        bench_fail("not every entry was stored: %s", stats.problem);
    }
    filled.written_bytes = bytes_written() - before;
    filled.file_bytes = (double)stats.file_size;
    return filled;
}

static void discard(const Filled *filled)
{
    store_close(filled->store);
    unlink(test_format("%s/cache.mdb", filled->config.directory));
}

static void print_sizes(const char *name, const Filled *filled)
{
    bench_print_row((BenchRow){test_format("%s: on disk", name), "MB", filled->file_bytes / 1e6,
                               filled->input_bytes / 1e6, BENCH_AT_MOST, 0.8});
    bench_print_row((BenchRow){"  written by the warm-up", "MB", filled->written_bytes / 1e6,
                               filled->input_bytes / 1e6, BENCH_AT_MOST, 1.5});
}

static TestBytes *optimize_set(const InputSet *set)
{
    TestBytes *results = test_alloc(set->count * sizeof *results);
    for (size_t i = 0; i < set->count; i++) {
        results[i] = outcome_keep(ours_optimize(set->inputs[i], (OptimizeOptions){0}));
    }
    return results;
}

static void measure_sizes(const InputSet *set)
{
    size_t bytes = 1;
    for (size_t i = 0; i < set->count; i++) {
        bytes += set->inputs[i].code.size;
    }
    Filled filled = fill(set, optimize_set(set), (uint32_t)((SET_BYTES / bytes + 1) * set->count));
    print_sizes(set->name, &filled);
    discard(&filled);
}

/* In milliseconds. */
static double time_clear(const Filled *filled, uint32_t entries)
{
    StoreSelection odd = {.application = {"odd", 3}, .used_before = UINT64_MAX};
    double start = bench_now();
    if (!store_remove(filled->store, &odd) || odd.count != entries / 2) {
        bench_fail("the clear failed: %s", odd.message);
    }
    return (bench_now() - start) * 1e3;
}

static void measure_clear(const InputSet *set)
{
    const TestBytes *results = optimize_set(set);
    Filled few = fill(set, results, CLEARED_ENTRIES / 10);
    Filled many = fill(set, results, CLEARED_ENTRIES);
    print_sizes(test_format("%s, %d entries", set->name, CLEARED_ENTRIES), &many);

    bench_print_header(test_format("Clearing every other of those %d entries", CLEARED_ENTRIES));
    double few_ms = time_clear(&few, CLEARED_ENTRIES / 10);
    double before = bytes_written();
    double many_ms = time_clear(&many, CLEARED_ENTRIES);
    double written = bytes_written() - before;
    bench_print_row((BenchRow){"time, beside a tenth of the entries", "ms", many_ms, few_ms,
                               BENCH_AT_MOST, 12});
    bench_print_row((BenchRow){"written, beside the file's size", "MB", written / 1e6,
                               many.file_bytes / 1e6, BENCH_AT_MOST, 1});
    discard(&few);
    discard(&many);
}

START_TEST(measure_store)
{
    InputSets sets = input_sets_read(folders);
    bench_print_header("The cache file, beside the shaders put in");
    for (size_t i = 0; i < sets.count; i++) {
        measure_sizes(&sets.sets[i]);
    }
    measure_clear(&sets.sets[SET_PACKAGED]);
}
END_TEST

int main(int argc, char **argv)
{
    if (argc < 3) {
        bench_fail("usage: store LARGE PACKAGED [CORPUS]");
    }
    folders = argv + 1;
    TCase *measures = tcase_create("store");
    tcase_set_timeout(measures, TIMEOUT_SECONDS);
    tcase_add_test(measures, measure_store);
    return test_main("store benchmark", TEST_CASES(measures));
}
