/* A launch, the loss of the driver's cache, `precompile`, and a launch that compiles nothing. */
#include "tests/precompile/fixture.h"
#include "tests/support/foz_writer.h"

#include <stdlib.h>

static const char *const scenarios[] = {
    "compute modules",
    "fast-link chained",
    "optimized-link modules",
    "graphics identifiers",
    "fast-link identifiers",
    "ray-libraries modules",
    "discarding-library modules",
};

START_TEST(the_second_launch_compiles_nothing)
{
    const char *play = test_format("play game %s", scenarios[_i]);
    const char *first = output_of(0, play);
    long compiled = number_in_json(first, "compiled");
    ck_assert_int_ge(compiled, 2);
    ck_assert_contains(first, "\"readiness\": \"not_precompiled\"");

    const char *run = output_of(0, "rm -r cache; spvcache precompile --json -j 2");
    assert_state(run, "ready");
    assert_number(run, "compiled", compiled);
    const char *entries = output_of(0, "entries");

    const char *second = output_of(0, play);
    assert_number(second, "compiled", 0);
    assert_number(second, "driver_had", compiled);
    assert_number(second, "preprocessed", number_in_json(first, "preprocessed"));
    ck_assert_contains(second, "\"readiness\": \"ready\"");
    ck_assert_str_eq(output_of(0, "entries"), entries);
}
END_TEST

/* Mesa's default, in which a miss takes long enough for the layer to leave questions out. */
START_TEST(with_the_database_too_the_second_launch_compiles_nothing)
{
    setenv("MESA_DISK_CACHE_MULTI_FILE", "0", 1);
    const char *run = output_of(0, "record game optimized-link modules\n"
                                   "spvcache precompile --json");
    assert_state(run, "ready");
    assert_number(run, "compiled", 6);
    const char *second = output_of(0, "play game optimized-link modules");
    assert_number(second, "driver_had", 6);
    assert_number(second, "not_asked", 0);
}
END_TEST

START_TEST(an_import_is_not_compiled_on_another_driver_than_the_caller_named)
{
    const char *out = output_of(1, "record game; spvcache export --recordings shared\n"
                                   "spvcache clear --recordings; spvcache import shared\n"
                                   "VK_DRIVER_FILES=/gone.json spvcache precompile --json");
    ck_assert_contains(out, "VK_DRIVER_FILES=/gone.json names no driver that exists");
    assert_number(out, "compiled", 0);
    assert_state(output_of(0, "$WITH_RADV spvcache precompile --json"), "unverified");
}
END_TEST

START_TEST(run_precompiles_in_the_environment_of_its_launch)
{
    const char *report = output_of(0, "RUN_OPTION=--precompile record game\n"
                                      "export MESA_SHADER_CACHE_DIR=$PWD/other\n"
                                      "RUN_OPTION=--precompile play game; test ! -e cache");
    assert_number(report, "compiled", 0);
    assert_number(report, "driver_had", 2);
    ck_assert_contains(report, "\"readiness\": \"ready\"");
}
END_TEST

START_TEST(a_recording_from_another_driver_spares_even_the_first_launch)
{
    const char *out = output_of(
        0, "WITH_RADV=env VK_LOADER_DRIVERS_SELECT='lvp_icd*' play game compute 1.0 >/dev/null\n"
           "spvcache export --recordings shared; spvcache clear --recordings\n"
           "spvcache import shared; $WITH_RADV spvcache precompile\n"
           "play game compute 1.0");
    ck_assert_contains(out, "game: compiled, but not confirmed: the driver has 2 of 2");
    assert_number(out, "driver_had", 2);
    assert_number(out, "compiled", 0);
}
END_TEST

START_TEST(a_game_with_the_layer_turned_off_is_left_out)
{
    const char *out = output_of(0, "record game; export SPVCACHE_CONFIG=$PWD/config\n"
                                   "printf '[game game]\\ndisable = yes\\n' >config\n"
                                   "spvcache precompile; fails spvcache precompile game 2>&1");
    ck_assert_contains(out, "turned off for game");
    ck_assert(!test_file_exists("cache"));
}
END_TEST

START_TEST(the_game_starts_whatever_happens)
{
    const char *out = output_of(7, "record game\n"
                                   "VK_DRIVER_FILES=$PWD/a.spv spvcache run --precompile "
                                   "--app game -- sh -c 'echo started; exit 7' 2>errors");
    ck_assert_str_eq(out, "started\n");
    ck_assert_contains(test_read_file("errors").data, "game: unfinished: the driver has 0 of 2");
}
END_TEST

START_TEST(games_are_chosen_by_name_and_a_wrong_one_fails_the_run)
{
    ck_assert_str_eq(output_of(0, "spvcache precompile"), "");
    ck_assert_str_eq(output_of(0, "spvcache precompile --when-idle 2>&1"), "");
    const char *out = output_of(1, "record Quake; FIRST_VALUE=6 record Doom\n"
                                   "spvcache precompile qua a.spv 2>errors");
    ck_assert_str_eq(out, "Quake: ready: the driver has 2 of 2 pipelines\n  2 compiled now\n");
    ck_assert_contains(test_read_file("errors").data,
                       "'a.spv' is no recorded game, and no archive");
    out = output_of(0, "spvcache last quake; spvcache last doom; spvcache doctor --json || true");
    ck_assert_contains(out, "\n  ready: the driver has 2 of 2 pipelines\n");
    ck_assert_contains(out,
                       "\n  not precompiled: 1 pipeline recorded; run 'spvcache precompile'\n");
    ck_assert_contains(out, "run: spvcache precompile Doom");
    ck_assert_contains(out, "&& systemctl --user start spvcache-precompile.timer");
    out = output_of(0, "ln -s /bin/true systemctl; PATH=$PWD:$PATH spvcache doctor || true");
    ck_assert_contains(out, "games are precompiled when the machine is idle");
}
END_TEST

START_TEST(a_file_that_is_no_archive_is_not_taken_for_part_of_a_name)
{
    const char *out = output_of(1, "record Quake; spvcache export --recordings qua >/dev/null\n"
                                   "touch ake; spvcache precompile qua ake 2>&1");
    ck_assert_contains(out, "give it to 'spvcache import' first");
    ck_assert_contains(out, "it is empty");
    ck_assert(!test_file_exists("cache"));
}
END_TEST

START_TEST(each_of_steams_games_has_its_own_cache)
{
    TestBytes code = test_read_file(test_built("tests/driver-shaders/comp.spv"));
    FozWriter writer = foz_writer_open("game.foz", 6);
    foz_write_usual_objects(&writer);
    foz_write_module(&writer, 1, code.data, code.size);
    foz_write_pipeline(&writer, FOZ_COMPUTE, 2, &(FozStage){1, "main", 32, NULL}, 1);
    foz_writer_close(&writer);
    const char *out = output_of(
        0, "apps=~/.local/share/Steam/steamapps/shadercache\n"
           "for id in 400 620; do\n"
           "    install -D game.foz $apps/$id/fozpipelinesv6/steam_pipeline_cache.foz\n"
           "done\n"
           "$WITH_RADV spvcache precompile $apps $apps/400 2>&1\n"
           "ls -d $apps/400/mesa_shader_cache_sf $apps/620/mesa_shader_cache_sf >/dev/null\n"
           "rm -r $apps/620/mesa*; $WITH_RADV spvcache precompile --steam 2>&1\n"
           "fails spvcache precompile --steam 7");
    ck_assert_int_eq(count_matches(out, "(400): ready: the driver has 1 of 1"), 2);
    ck_assert_int_eq(count_matches(out, "(620): ready: the driver has 1 of 1"), 2);
    ck_assert_int_eq(count_matches(out, "1 compiled now"), 3);
}
END_TEST

TCase *launches_case(void)
{
    TCase *tests = precompile_case("launches");
    tcase_add_loop_test(tests, the_second_launch_compiles_nothing, 0, TEST_COUNT(scenarios));
    tcase_add_test(tests, with_the_database_too_the_second_launch_compiles_nothing);
    tcase_add_test(tests, an_import_is_not_compiled_on_another_driver_than_the_caller_named);
    tcase_add_test(tests, run_precompiles_in_the_environment_of_its_launch);
    tcase_add_test(tests, a_recording_from_another_driver_spares_even_the_first_launch);
    tcase_add_test(tests, a_game_with_the_layer_turned_off_is_left_out);
    tcase_add_test(tests, the_game_starts_whatever_happens);
    tcase_add_test(tests, games_are_chosen_by_name_and_a_wrong_one_fails_the_run);
    tcase_add_test(tests, a_file_that_is_no_archive_is_not_taken_for_part_of_a_name);
    tcase_add_test(tests, each_of_steams_games_has_its_own_cache);
    return tests;
}
