/* Fossilize records originals wherever the two layers are, and `doctor` knows their order. */
#include "tests/support/foz_writer.h"
#include "tests/support/shell/shell.h"

#include <stdlib.h>

/* `fossilize FOLDER [FILE]` installs it as Steam does. Ours is installed under `kit`. */
static const char install[] =
    "mkdir -p kit host/vulkan home; cp -r $SPVCACHE_BUILD/{spvcache,libVkLayer_spvcache.so} kit;"
    "ln -s $SPVCACHE_BUILD/spvcached kit; mkdir kit/share; cp -r $SPVCACHE_BUILD/share/vulkan "
    "kit/share;"
    "ln -s /usr/share/vulkan/icd.d host/vulkan; rm -f kit/share/vulkan/*/*i386*;"
    "export HOME=$PWD/home XDG_DATA_DIRS=$PWD/host PATH=$PWD/kit:$PATH SPVCACHE_LOG=stderr;"
    "export MESA_SHADER_CACHE_DISABLE=true ASAN_OPTIONS=detect_leaks=0; unset XDG_DATA_HOME "
    "SPVCACHE;"
    "export SPVCACHE_TIMEOUT_MS=100000;"
    "export ON=ENABLE_VK_LAYER_VALVE_steam_fossilize_1 NAME=VK_LAYER_VALVE_steam_fossilize_64;"
    "OURS=VK_LAYER_SPVCACHE_optimizer; implicit=vulkan/implicit_layer.d "
    "explicit=vulkan/explicit_layer.d;"
    "fossilize() { mkdir -p $1; cat >$1/${2-steamfossilize_x86_64.json} <<END\n"
    "{\"file_format_version\": \"1.0.0\", \"layer\": {\"name\": \"$NAME\", \"type\": \"GLOBAL\","
    " \"library_path\": \"$SPVCACHE_BUILD/tests/libVkLayer_steam_fossilize.so\","
    " \"api_version\": \"1.3.207\", \"implementation_version\": \"1\", \"description\": \"mock\","
    " \"functions\": {\"vkGetInstanceProcAddr\": \"small_layer_instance_function\","
    " \"vkGetDeviceProcAddr\": \"small_layer_device_function\"},"
    " \"enable_environment\": {\"$ON\": \"1\"}, \"disable_environment\": {\"OFF\": \"1\"}}}\n"
    "END\n};";

#define SHADER "tests/warm-variants.spv"
#define GAME "$SPVCACHE_BUILD/tests/recorded-game <$SPVCACHE_BUILD/" SHADER

/* Ours is found first, and Fossilize in the folder after it. */
#define OURS_FIRST "fossilize host/$implicit; XDG_DATA_DIRS=$PWD/kit/share:$PWD/host;"

static TestRun run_installed(int status, const char *script)
{
    return shell(status, test_format("%s%s", install, script));
}

static void assert_only_the_original_is_recorded(TestRun run)
{
    ck_assert_str_eq(run.out.data,
                     test_format("recorded %zu\n", test_read_file(test_built(SHADER)).size));
}

/* Each ends with the start of a command. */
static const char *const placements[] = {
    "fossilize ~/.local/share/$implicit; spvcache run $ON=1",
    "fossilize host/$implicit; spvcache run $ON=1",
    "fossilize host/$implicit; export SPVCACHE=1; spvcache run spvcache run env $ON=1",
    /* One folder, as in Steam's container. Some of the names are listed after ours. */
    "for n in 0 1 2 3 4 5 6 z; do fossilize kit/share/$implicit $n.json; done; spvcache run $ON=1",
    "fossilize host/$explicit; spvcache run VK_INSTANCE_LAYERS=$NAME",
    "fossilize own; spvcache run VK_LAYER_PATH=$PWD/own VK_INSTANCE_LAYERS=$OURS:$NAME",
};

START_TEST(under_run_fossilize_is_above_the_layer)
{
    assert_only_the_original_is_recorded(run_installed(0, test_format("%s " GAME, placements[_i])));
    ck_assert_int_eq(statistic("optimized"), 1);
}

/* As in Flatpak's Steam. */
START_TEST(naming_the_layer_does_the_same_without_run)
{
    assert_only_the_original_is_recorded(run_installed(0, OURS_FIRST
                                                       "spvcache warm a.spv >&2;"
                                                       "env $ON=1 VK_INSTANCE_LAYERS=$OURS " GAME));
    ck_assert_int_eq(statistic("optimized"), 2);
}

START_TEST(above_fossilize_the_layer_changes_nothing)
{
    TestRun run =
        run_installed(0, OURS_FIRST "spvcache warm a.spv >&2; env SPVCACHE=1 $ON=1 " GAME);
    assert_only_the_original_is_recorded(run);
    ck_assert_contains(run.err.data, "Fossilize");
    ck_assert_int_eq(statistic("hits") + statistic("misses"), 1);
}

START_TEST(a_layer_that_run_has_named_can_still_be_disabled)
{
    run_installed(0, OURS_FIRST "spvcache run $ON=1 env SPVCACHE_DISABLE=1 " GAME);
    ck_assert_int_eq(statistic("hits") + statistic("misses"), 0);
}

START_TEST(without_fossilize_the_layer_is_implicit)
{
    TestRun run = run_installed(0, "spvcache run sh -c 'echo $SPVCACHE,$VK_INSTANCE_LAYERS'");
    ck_assert_str_eq(run.out.data, "1,\n");
}

#define FINDINGS                                                                                   \
    "{ spvcache doctor --json || true; } | sed -n 's/.*\"fossilize\", \"status\": \"//p'"

static const struct {
    const char *script;
    int count;
    const char *finding;
} diagnoses[] = {
    {"", 0, ""},
    {"fossilize ~/.local/share/$implicit; XDG_DATA_DIRS=$PWD/kit/share:$PWD/host;", 1,
     "ok\", \"message\": \"under 'spvcache run', VK_LAYER_VALVE_steam_fossilize_64 is above"},
    {OURS_FIRST, 2, "note\", \"message\": \"with SPVCACHE=1 alone"},
    {OURS_FIRST "export SPVCACHE=1;", 2, "problem\", \"message\": \"with SPVCACHE=1 alone"},
    {"fossilize host/$implicit; rm -r kit/share/$explicit;", 1,
     "problem\", \"message\": \"under 'spvcache run'"},
};

START_TEST(doctor_tells_the_order)
{
    const char *out = run_installed(0, test_format("%s" FINDINGS, diagnoses[_i].script)).out.data;
    ck_assert_contains(out, diagnoses[_i].finding);
    ck_assert_int_eq(count_matches(out, "\n"), diagnoses[_i].count);
}

/* The layer itself, and not the test's idea of it, finds what `warm` has stored. */
START_TEST(a_launch_after_warming_what_was_recorded_has_no_miss)
{
    TestBytes module = test_read_file(test_built(SHADER));
    FozWriter writer = foz_writer_open("game.foz", 6);
    foz_write_module(&writer, 1, module.data, module.size);
    foz_write_pipeline(&writer, FOZ_COMPUTE, 1, &(FozStage){1, "main", 0x20, NULL}, 1);
    foz_writer_close(&writer);
    run_installed(0, "spvcache warm game.foz; spvcache run " GAME);
    ck_assert_int_eq(statistic("misses"), 1);
    ck_assert_int_eq(statistic("hits"), 1);
}

int main(void)
{
    TCase *tests = cli_daemon_case("order");
    tcase_add_loop_test(tests, under_run_fossilize_is_above_the_layer, 0, TEST_COUNT(placements));
    tcase_add_test(tests, naming_the_layer_does_the_same_without_run);
    tcase_add_test(tests, above_fossilize_the_layer_changes_nothing);
    tcase_add_test(tests, a_layer_that_run_has_named_can_still_be_disabled);
    tcase_add_test(tests, without_fossilize_the_layer_is_implicit);
    tcase_add_loop_test(tests, doctor_tells_the_order, 0, TEST_COUNT(diagnoses));
    tcase_add_test(tests, a_launch_after_warming_what_was_recorded_has_no_miss);
    return test_main("recorder", TEST_CASES(tests));
}
