/* Start-up and hits with ten times the entries. A hit parses nothing, so the entries are noise. */
#include "bench/support/bench.h"
#include "bench/support/wire.h"
#include "passes/optimize.h"
#include "store/store.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { USUAL_ENTRIES = 1000000, MODULE_SIZE = 600, RESULT_SIZE = 400, CAP_PER_ENTRY = 4096 };
enum { STARTS = 51, GAMES = 9, HITS_PER_TURN = 20, TIMEOUT_SECONDS = 1800 };
/* A game has a fixed share of the entries, so that a smaller run meets as many page faults. */
enum { ENTRIES_PER_TURN = 500 * HITS_PER_TURN };
enum { FEW, MANY, CACHE_COUNT };

/* A warm-up stores a game's shaders together. Scattered ones share the fewest pages. */
typedef enum Layout { TOGETHER, SCATTERED, LAYOUT_COUNT } Layout;

typedef struct Samples {
    double *values;
    size_t count;
} Samples;

typedef struct Cache {
    uint32_t entries;
    uint32_t game_shaders;
    StoreConfig config;
    const char *socket;
    pid_t pid;
    int fd;
    Samples starts;
    Samples first_hits[LAYOUT_COUNT];
    Samples later_hits[LAYOUT_COUNT];
} Cache;

typedef struct Game {
    Layout layout;
    uint32_t number;
    bool asked_before;
} Game;

static Samples create_samples(size_t room)
{
    return (Samples){test_alloc(room * sizeof(double)), 0};
}

static void add_sample(Samples *samples, double value)
{
    samples->values[samples->count++] = value;
}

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
    double start = bench_now();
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
        store_put(store, &key, &result, STORE_USE_WARM_UP);
    }
    StoreStats stats;
    store_flush(store);
    store_stats(store, geteuid(), &stats);
    store_close(store);
    if (stats.entries != cache->entries) {
        bench_fail("not every entry was stored: %s", stats.problem);
    }
    printf("%u entries take %.0f MB, stored in %.0f s\n", cache->entries,
           (double)stats.file_size / 1e6, bench_now() - start);
    fflush(stdout);
}

/* `most` is the number of entries in the larger cache. */
static Cache create_cache(uint32_t entries, uint32_t most)
{
    Cache cache = {
        .entries = entries,
        .game_shaders = most / ENTRIES_PER_TURN * HITS_PER_TURN,
        .config = {.directory = test_temp_dir(),
                   .max_size = (uint64_t)most * CAP_PER_ENTRY,
                   .optimizer_version = optimizer_version()},
        .socket = test_temp_path("socket"),
        .starts = create_samples(STARTS),
    };
    for (int layout = 0; layout < LAYOUT_COUNT; layout++) {
        cache.first_hits[layout] = create_samples((size_t)GAMES * cache.game_shaders);
        cache.later_hits[layout] = create_samples((size_t)GAMES * cache.game_shaders);
    }
    fill(&cache);
    return cache;
}

/* Consecutive indexes land far apart, and `range` of them on different places. */
static uint32_t scatter(uint64_t index, uint32_t range)
{
    return (uint32_t)(index * UINT64_C(2654435761) % range);
}

static uint32_t entry_of(const Cache *cache, Game game, uint32_t shader)
{
    if (game.layout == SCATTERED) {
        return scatter((uint64_t)game.number * cache->game_shaders + shader, cache->entries);
    }
    return scatter(game.number, cache->entries - cache->game_shaders) +
           scatter(shader, cache->game_shaders);
}

/* In microseconds. */
static double time_hit(const Cache *cache, uint32_t entry)
{
    StoreBytes module = module_of(entry);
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

static void stop(const Cache *cache)
{
    close(cache->fd);
    test_stop(cache->pid);
}

/* One daemon at a time, and each goes first as often as the other. */
static void measure_starts(Cache caches[CACHE_COUNT])
{
    for (int i = 0; i < CACHE_COUNT * STARTS; i++) {
        Cache *cache = &caches[(i + i / CACHE_COUNT) % CACHE_COUNT];
        add_sample(&cache->starts, time_start(cache));
        stop(cache);
    }
}

/* The daemons take short turns, so that both meet the same noise. */
static void ask_for_shaders(Cache caches[CACHE_COUNT], Game game)
{
    for (uint32_t turn = 0; turn < CACHE_COUNT * caches->game_shaders / HITS_PER_TURN; turn++) {
        Cache *cache = &caches[(turn + game.number) % CACHE_COUNT];
        Samples *hits = game.asked_before ? cache->later_hits : cache->first_hits;
        for (uint32_t i = 0; i < HITS_PER_TURN; i++) {
            uint32_t entry = entry_of(cache, game, turn / CACHE_COUNT * HITS_PER_TURN + i);
            add_sample(&hits[game.layout], time_hit(cache, entry));
        }
    }
}

/* Each game has new daemons, which have mapped none of its pages yet. */
static void measure_game(Cache caches[CACHE_COUNT], Game game)
{
    time_start(&caches[FEW]);
    time_start(&caches[MANY]);
    ask_for_shaders(caches, game);
    game.asked_before = true;
    ask_for_shaders(caches, game);
    stop(&caches[FEW]);
    stop(&caches[MANY]);
}

/* With its daemons: waking one on another processor costs more than a lookup, and by chance. */
static void stay_on_one_processor(void)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
}

static void print_row(const char *measure, const char *unit, Samples many, Samples few)
{
    bench_print_row((BenchRow){measure, unit, bench_median(many.values, many.count),
                               bench_median(few.values, few.count), BENCH_AT_MOST, 1.5});
}

static void print_table(const Cache *many, const Cache *few)
{
    static const char *const layouts[] = {[TOGETHER] = "together", [SCATTERED] = "scattered"};
    bench_print_header(
        test_format("A daemon with %u entries beside one with a tenth, games of %u; medians",
                    many->entries, many->game_shaders));
    print_row("start, until the first hit", "ms", many->starts, few->starts);
    for (int layout = 0; layout < LAYOUT_COUNT; layout++) {
        print_row(test_format("stored %s: first hit after a start", layouts[layout]), "us",
                  many->first_hits[layout], few->first_hits[layout]);
        print_row(test_format("stored %s: second hit", layouts[layout]), "us",
                  many->later_hits[layout], few->later_hits[layout]);
    }
}

START_TEST(measure_scale)
{
    const char *asked = getenv("ENTRIES");
    uint32_t entries = asked ? (uint32_t)strtoul(asked, NULL, 10) : USUAL_ENTRIES;
    if (entries < ENTRIES_PER_TURN) {
        bench_fail("ENTRIES must be at least %d", ENTRIES_PER_TURN);
    }
    Cache caches[CACHE_COUNT];
    caches[FEW] = create_cache(entries / 10, entries);
    caches[MANY] = create_cache(entries, entries);
    stay_on_one_processor();
    measure_starts(caches);
    for (uint32_t number = 0; number < GAMES; number++) {
        measure_game(caches, (Game){.layout = TOGETHER, .number = number});
        measure_game(caches, (Game){.layout = SCATTERED, .number = number});
    }
    print_table(&caches[MANY], &caches[FEW]);
}
END_TEST

int main(void)
{
    TCase *measures = tcase_create("scale");
    tcase_set_timeout(measures, TIMEOUT_SECONDS);
    tcase_add_test(measures, measure_scale);
    return test_main("scale benchmark", TEST_CASES(measures));
}
