/* Start-up and hits with ten times the entries. A hit parses nothing, so the entries are noise. */
#include "bench/daemon/wire.h"
#include "bench/support/bench.h"
#include "passes/optimize.h"
#include "store/store.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { USUAL_ENTRIES = 1000000, MODULE_SIZE = 600, RESULT_SIZE = 400, CAP_PER_ENTRY = 4096 };
enum { STARTS = 15, GAME_SHADERS = 2000, HITS_PER_TURN = 50, TIMEOUT_SECONDS = 1800 };
enum { FEW, MANY, CACHE_COUNT };
enum { FIRST_TIME, SECOND_TIME, TIME_COUNT };

typedef struct Cache {
    uint32_t entries;
    StoreConfig config;
    const char *socket;
    pid_t pid;
    int fd;
    double starts[STARTS];
    double hits[TIME_COUNT][STARTS * GAME_SHADERS];
} Cache;

/* Good until the next call. An entry's result is the start of its module. */
static StoreBytes module_of(uint32_t number)
{
    static uint32_t words[MODULE_SIZE / sizeof(uint32_t)];
    for (uint32_t i = 0; i < MODULE_SIZE / sizeof *words; i++) {
        words[i] = (number + 1) * (2 * i + 1);
    }
    return (StoreBytes){words, sizeof words};
}

static void fill(const Cache *cache)
{
    Store *store;
    char message[STORE_MESSAGE_SIZE];
    if (store_open(&cache->config, &store, message) != STORE_OPENED) {
        bench_fail("%s", message);
    }
    for (uint32_t number = 0; number < cache->entries; number++) {
        while (store_backlogged(store)) {
            usleep(1000);
        }
        StoreBytes module = module_of(number);
        StoreKey key = {geteuid(), module, .hash = store_hash(module.data, module.size)};
        StoreResult result = {STORE_OPTIMIZED, .code = {module.data, RESULT_SIZE}};
        store_put(store, &key, &result, STORE_USE_APPLICATION);
    }
    StoreStats stats;
    store_flush(store);
    store_stats(store, geteuid(), &stats);
    store_close(store);
    if (stats.entries != cache->entries) {
        bench_fail("not every entry was stored: %s", stats.problem);
    }
    printf("%u entries take %.0f MB\n", cache->entries, (double)stats.file_size / 1e6);
}

static Cache *create_cache(uint32_t entries, uint64_t max_size)
{
    Cache *cache = test_alloc(sizeof *cache);
    cache->entries = entries;
    cache->config = (StoreConfig){test_temp_dir(), max_size, optimizer_version()};
    cache->socket = test_temp_path("socket");
    fill(cache);
    return cache;
}

/* In microseconds. Consecutive indexes name entries from all over the file. */
static double time_hit(const Cache *cache, uint64_t index)
{
    StoreBytes module = module_of((uint32_t)(index * UINT64_C(2654435761) % cache->entries));
    TestBytes request = wire_request((ProtocolRequest){.code = {module.data, module.size}});
    ProtocolResult result;
    double start = bench_now();
    wire_send(cache->fd, request);
    wire_receive_result(cache->fd, &result);
    double seconds = bench_now() - start;
    if (result.code.size != RESULT_SIZE ||
        memcmp(result.code.data, module.data, RESULT_SIZE) != 0) {
        bench_fail("a hit is not the stored result");
    }
    return seconds * 1e6;
}

/* In milliseconds, until the first hit. */
static double time_start(Cache *cache)
{
    const char *max_size = test_format("%llu", (unsigned long long)cache->config.max_size);
    const char *daemon = test_built("spvcached");
    double start = bench_now();
    cache->pid = test_spawn(TEST_ARGS(daemon, "--socket", cache->socket, "--cache-dir",
                                      cache->config.directory, "--max-size", max_size),
                            NULL);
    while ((cache->fd = wire_try_connect(cache->socket)) < 0) {
        usleep(20); /* far less than a start takes, or the wait would hide any difference */
    }
    time_hit(cache, 0);
    return (bench_now() - start) * 1e3;
}

/* One start of each daemon, and a game that asks twice for shaders that no earlier one did. */
static void run_game(Cache *const caches[CACHE_COUNT], int game)
{
    for (int i = 0; i < CACHE_COUNT; i++) {
        Cache *cache = caches[(i + game) % CACHE_COUNT];
        cache->starts[game] = time_start(cache);
    }
    for (int time = 0; time < TIME_COUNT; time++) {
        for (int turn = 0; turn < CACHE_COUNT * GAME_SHADERS / HITS_PER_TURN; turn++) {
            Cache *cache = caches[turn % CACHE_COUNT];
            int first = game * GAME_SHADERS + turn / CACHE_COUNT * HITS_PER_TURN;
            for (int index = first; index < first + HITS_PER_TURN; index++) {
                cache->hits[time][index] = time_hit(cache, (uint64_t)index);
            }
        }
    }
    for (int i = 0; i < CACHE_COUNT; i++) {
        close(caches[i]->fd);
        kill(caches[i]->pid, SIGTERM);
        ck_assert_int_eq(test_wait(caches[i]->pid), 0);
    }
}

static void print_row(const char *measure, const char *unit, double *many, double *few,
                      size_t count)
{
    bench_print_row((BenchRow){measure, unit, bench_median(many, count), bench_median(few, count),
                               BENCH_AT_MOST, 1.5});
}

START_TEST(measure_scale)
{
    const char *asked = getenv("ENTRIES");
    uint32_t entries = asked ? (uint32_t)strtoul(asked, NULL, 10) : USUAL_ENTRIES;
    if (entries < 10 * GAME_SHADERS) {
        bench_fail("ENTRIES must be at least %d", 10 * GAME_SHADERS);
    }
    uint64_t max_size = (uint64_t)entries * CAP_PER_ENTRY;
    Cache *few = create_cache(entries / 10, max_size);
    Cache *many = create_cache(entries, max_size);
    for (int game = 0; game < STARTS; game++) {
        run_game((Cache *[]){[FEW] = few, [MANY] = many}, game);
    }
    bench_print_header(
        test_format("A daemon with %u entries beside one with a tenth; medians", entries));
    print_row("start, until the first hit", "ms", many->starts, few->starts, STARTS);
    print_row("an entry's first hit after a start", "us", many->hits[FIRST_TIME],
              few->hits[FIRST_TIME], STARTS * GAME_SHADERS);
    print_row("its second hit", "us", many->hits[SECOND_TIME], few->hits[SECOND_TIME],
              STARTS * GAME_SHADERS);
}
END_TEST

int main(void)
{
    TCase *measures = tcase_create("scale");
    tcase_set_timeout(measures, TIMEOUT_SECONDS);
    tcase_add_test(measures, measure_scale);
    return test_main("scale benchmark", TEST_CASES(measures));
}
