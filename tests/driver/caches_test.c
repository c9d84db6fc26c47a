/*
 * RADV compiles no pipeline that it has, in either form. Whatever it compiles it also stores, so
 * the growth of its cache shows that without the layer's word for it.
 */
#include "tests/driver/fixture.h"

#include <stdlib.h>
#include <string.h>

typedef struct Scenario {
    const char *kind, *route; /* as pipelines-app takes them */
    unsigned compiled;        /* on an empty cache */
    unsigned linked;
    unsigned with_stages;
} Scenario;

/* The caches of the driver and of the program. */
typedef struct Caches {
    const Scenario *scenario;
    const char *driver, *program;
} Caches;

typedef struct Outcome {
    Launch launch;
    size_t stored; /* new entries of the cache */
} Outcome;

static const Scenario scenarios[] = {
    {"compute", "modules", 2, 0, 2},        {"compute", "1.0", 2, 0, 2},
    {"graphics", "modules", 2, 0, 2},       {"fast-link", "chained", 4, 2, 4},
    {"optimized-link", "chained", 6, 0, 4}, {"optimized-link", "modules", 6, 0, 4},
    {"ray-tracing", "modules", 2, 0, 2},    {"deferred", "modules", 2, 0, 2},
    {"ray-libraries", "modules", 6, 0, 4},  {"compute", "cache", 2, 0, 2},
    {"optimized-link", "cache", 6, 0, 4},   {"ray-tracing", "cache", 2, 0, 2},
    {"compute", "identifiers", 2, 0, 2},    {"graphics", "identifiers", 2, 0, 2},
    {"fast-link", "identifiers", 4, 2, 4},  {"ray-tracing", "identifiers", 2, 0, 2},
};

static Caches empty_caches(const Scenario *scenario)
{
    return (Caches){scenario, test_temp_dir(), test_temp_dir()};
}

static bool has_own_cache(const Caches *caches)
{
    return strcmp(caches->scenario->route, "cache") == 0;
}

/* Mesa puts their number after Vulkan's header. */
static size_t entries_of_own_cache(const Caches *caches)
{
    enum { HEADER_WORDS = 8 };
    const char *path = test_format("%s/cache", caches->program);
    return test_file_exists(path) ? ((const uint32_t *)test_read_file(path).data)[HEADER_WORDS] : 0;
}

static size_t entries_of_disk_cache(const Caches *caches)
{
    /* An entry is named by its hash; the index and the like are not. */
    TestPaths files = test_find_files(caches->driver, "");
    size_t entries = 0;
    for (size_t i = 0; i < files.count; i++) {
        const char *name = strrchr(files.paths[i], '/') + 1;
        entries += strspn(name, "0123456789abcdef") == strlen(name);
    }
    return entries;
}

static size_t stored_in(const Caches *caches)
{
    return has_own_cache(caches) ? entries_of_own_cache(caches) : entries_of_disk_cache(caches);
}

static Outcome play(Layer layer, const Caches *caches)
{
    setenv("MESA_SHADER_CACHE_DISABLE", has_own_cache(caches) ? "true" : "false", 1);
    setenv("MESA_SHADER_CACHE_DIR", caches->driver, 1);
    size_t before = stored_in(caches);
    Launch launch = launch_on_radv(layer, "pipelines-app",
                                   TEST_ARGS(shader_folder(), caches->program,
                                             caches->scenario->kind, caches->scenario->route));
    return (Outcome){launch, stored_in(caches) - before};
}

static void assert_pipelines(Outcome outcome, const Scenario *scenario, TallyCounter origin,
                             unsigned preprocessed)
{
    ck_assert_msg((outcome.stored > 0) == (origin == TALLY_COMPILED), "%s by %s stored %zu",
                  scenario->kind, scenario->route, outcome.stored);
    assert_counted(outcome.launch, TALLY_PIPELINES, scenario->compiled + scenario->linked);
    assert_counted(outcome.launch, origin, scenario->compiled);
    assert_counted(outcome.launch, TALLY_LINKED, scenario->linked);
    assert_counted(outcome.launch, TALLY_PREPROCESSED, preprocessed);
}

/* So the feature that the layer enables is in none of the driver's keys either. */
START_TEST(a_cache_filled_without_the_layer_compiles_nothing_with_it)
{
    Caches caches = empty_caches(&scenarios[_i]);
    Outcome without = play(WITHOUT_LAYER, &caches);
    ck_assert_uint_ge(without.stored, caches.scenario->compiled);
    assert_counted(without.launch, TALLY_PIPELINES, 0);

    Outcome with = play(WITH_LAYER, &caches);
    assert_pipelines(with, caches.scenario, TALLY_DRIVER_HAD, 0);
    assert_counted(with.launch, TALLY_REQUESTS, 0);
    ck_assert_str_eq(with.launch.out, without.launch.out);
}
END_TEST

START_TEST(a_first_launch_compiles_our_code_and_a_second_nothing)
{
    const Scenario *scenario = &scenarios[_i];
    Caches caches = empty_caches(scenario);
    Outcome first = play(WITH_LAYER, &caches);
    assert_pipelines(first, scenario, TALLY_COMPILED, scenario->with_stages);
    restart_daemon();
    Outcome second = play(WITH_LAYER, &caches);
    assert_pipelines(second, scenario, TALLY_DRIVER_HAD, scenario->with_stages);

    /* The driver has never seen the originals, so the program must give their code. */
    if (!has_own_cache(&caches))
        caches.program = test_temp_dir();
    Outcome without = play(WITHOUT_LAYER, &caches);
    ck_assert_uint_ge(without.stored, scenario->compiled);
    ck_assert_str_eq(first.launch.out, without.launch.out);
    ck_assert_str_eq(second.launch.out, without.launch.out);
}
END_TEST

TCase *caches_case(void)
{
    TCase *tcase = driver_case("caches");
    tcase_add_loop_test(tcase, a_cache_filled_without_the_layer_compiles_nothing_with_it, 0,
                        TEST_COUNT(scenarios));
    tcase_add_loop_test(tcase, a_first_launch_compiles_our_code_and_a_second_nothing, 0,
                        TEST_COUNT(scenarios));
    return tcase;
}
