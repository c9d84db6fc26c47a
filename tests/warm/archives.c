/* What `warm` takes from archives, from folders and from Steam. */
#include "tests/warm/warm.h"

#include <stdlib.h>

START_TEST(a_first_launch_after_warm_up_has_no_miss)
{
    write_game("game", GAME_WHOLE, 1, 70);
    TestRun run = warm(0, _i == 0 ? "game" : "game -j1");
    ck_assert_str_eq(run.err.data, "");
    ck_assert_int_eq(summary(run, "optimized"), 35);
    ck_assert_int_eq(summary(run, "only_variants"), 35);
    ck_assert_int_eq(summary(run, "pipelines"), 140);
    ck_assert_int_eq(summary(run, "variants"), 70);
    ck_assert_int_eq(count_requests(), 105);
    ck_assert_int_eq(statistic("entries"), 105);
    ck_assert_int_eq(count_misses_of_game(1, 70), 0);
    ck_assert_int_eq(count_misses_of_game(72, 72), 2);
}

START_TEST(a_module_that_cannot_gain_is_counted_and_not_sent)
{
    FozWriter writer = foz_writer_open("game.foz", FOZ_VERSION);
    TestBytes small = test_read_file(test_built("tests/variants.spv"));
    foz_write_module(&writer, 2, small.data, small.size);
    add_pipeline(&writer, 2, 0);
    add_module(&writer, 1);
    foz_writer_close(&writer);
    for (int done_earlier = 0; done_earlier <= 3; done_earlier += 3) {
        TestRun run = warm(0, "game.foz --json");
        ck_assert_int_eq(count_matches(run.out.data, "it cannot gain"), 1);
        ck_assert_int_eq(summary(run, "cannot_gain"), 1);
        ck_assert_int_eq(summary(run, "modules"), 2);
        ck_assert_int_eq(summary(run, "hits"), done_earlier > 0);
        ck_assert_int_eq(summary(run, "done_earlier"), done_earlier);
        ck_assert_int_eq(count_requests(), 1);
    }
    ck_assert_contains(shell(0, "spvcache warm game.foz").out.data, "; 1 module cannot gain;");
}

START_TEST(a_file_is_stored_for_get_and_for_the_layer)
{
    write_module(1);
    write_module(2);
    ck_assert_int_eq(summary(warm(0, "1.spv 2.spv a.spv"), "optimized"), 3);
    ck_assert_int_eq(statistic("entries"), 4);
    const char *got = shell(0, "spvcache get 1.spv 2.spv a.spv --out-dir got --json").out.data;
    ck_assert_int_eq(count_matches(got, "\"hit\""), 3);
    ck_assert_int_eq(count_misses_of_game(1, 1), 0);
}

START_TEST(an_export_carries_what_the_layer_asks_for)
{
    write_game("game.foz", GAME_WHOLE, 1, 4);
    shell(0, "spvcache warm game.foz; spvcache export all; spvcache clear; spvcache import all");
    ck_assert_int_eq(statistic("entries"), 6);
    ck_assert_int_eq(count_misses_of_game(1, 4), 0);
}

START_TEST(variants_go_with_the_module_of_their_own_archive)
{
    for (uint32_t number = 2; number <= 4; number += 2) {
        FozWriter writer = foz_writer_open(test_format("%u.foz", number), FOZ_VERSION);
        TestBytes module = module_of(number);
        foz_write_module(&writer, 6, module.data, module.size);
        for (uint32_t value = 0; value < 40; value++)
            add_pipeline(&writer, 6, value);
        foz_writer_close(&writer);
    }
    ck_assert_int_eq(summary(warm(0, "2.foz 4.foz"), "variants"), 80);
    ck_assert_int_eq(count_misses_of_game(2, 2) + count_misses_of_game(4, 4), 0);
}

START_TEST(each_distinct_variant_is_asked_for_once)
{
    const uint32_t data[] = {1, 9, 1};
    const SpvcacheSpecialization same[] = {
        {2, (SpvcacheMapEntry[]){{0, 0, 4}, {2, 4, 4}}, 8, data},
        {2, (SpvcacheMapEntry[]){{2, 4, 4}, {0, 8, 4}}, 12, data},
    };
    const SpvcacheSpecialization malformed = {1, &(SpvcacheMapEntry){2, 0, 3}, 4, data};
    const FozStage stages[] = {
        {2, "main", STAGE_COMPUTE, &same[0]}, {2, "main", STAGE_COMPUTE, &same[1]},
        {2, "main", STAGE_COMPUTE, NULL},     {2, "main", STAGE_COMPUTE, &malformed},
        {2, "absent", STAGE_COMPUTE, NULL},   {1, "main", STAGE_COMPUTE, &same[0]},
    };
    FozWriter writer = foz_writer_open("game.foz", FOZ_VERSION);
    for (uint32_t number = 1; number <= 4; number++) {
        add_module(&writer, number % 2 + 1);
        foz_write_pipeline(&writer, FOZ_RAY_TRACING, number, stages, TEST_COUNT(stages));
    }
    foz_writer_close(&writer);
    TestRun run = warm(0, "game.foz ./game.foz");
    ck_assert_int_eq(summary(run, "modules"), 2);
    ck_assert_int_eq(summary(run, "variants"), 3);
    ck_assert_int_eq(summary(run, "invalid_variants"), 1);
    ck_assert_int_eq(statistic("entries"), 3);
    ck_assert(stage_is_cached(2, "main", &same[1]) && stage_is_cached(2, "main", NULL));
}

START_TEST(a_module_may_be_in_another_archive)
{
    write_game("modules.foz", GAME_MODULES, 1, 4);
    write_game("pipelines.foz", GAME_PIPELINES, 1, 4);
    TestRun run = warm(0, _i == 0 ? "modules.foz pipelines.foz" : "pipelines.foz modules.foz");
    ck_assert_int_eq(summary(run, "stages_without_module"), 0);
    ck_assert_int_eq(count_misses_of_game(1, 4), 0);
}

START_TEST(a_stage_without_its_module_waits_for_a_run_that_has_it)
{
    write_game("modules.foz", GAME_MODULES, 1, 2);
    write_game("game.foz", GAME_PIPELINES, 1, 2);
    write_game("game.foz", GAME_WHOLE, 3, 4);
    warm(0, "modules.foz");
    for (int again = 0; again < 2; again++)
        ck_assert_int_eq(summary(warm(0, "game.foz"), "stages_without_module"), 4);
    TestRun run = warm(0, "game.foz modules.foz");
    ck_assert_int_eq(summary(run, "stages_without_module"), 0);
    ck_assert_int_eq(summary(run, "variants"), 2);
    ck_assert_int_eq(count_misses_of_game(1, 4), 0);
}

START_TEST(options_apply_to_archives)
{
    write_game("game.foz", GAME_WHOLE, 2, 2);
    write_module(2);
    ck_assert_int_eq(summary(warm(0, "game.foz --spec 2=5"), "variants"), 0);
    ck_assert_int_eq(summary(warm(0, "game.foz --strip-debug"), "variants"), 2);
    ck_assert_int_eq(statistic("entries"), 4);
    shell(0, "for o in '--spec 2=5' --strip-debug; do"
             "  spvcache get 2.spv $o -o got --json | grep '\"hit\"'; done");
    ck_assert_int_eq(count_misses_of_game(2, 2), 2);
}

START_TEST(json_has_a_line_for_each_module_and_nothing_else)
{
    write_game("game.foz", GAME_WHOLE, 1, 3);
    const char *first = shell(0, "spvcache warm a.spv game.foz --json").out.data;
    ck_assert_int_eq(count_matches(first, "\n"), 4);
    ck_assert_int_eq(count_matches(first, "\"status\": \"optimized\""), 3);
    ck_assert_int_eq(count_matches(first, "only its variants"), 1);
    ck_assert_int_eq(count_matches(first, "\"cache\": \"miss\""), 4);
    ck_assert_contains(first, "{\"file\": \"game.foz\", \"module\": \"0000000000000003\", ");
    test_write_text("first", first);
    shell(0, "spvcache warm a.spv game.foz --json | diff - <(sed /variants/!s/miss/hit/ first)");
}

static void flip_byte(const char *path, uint64_t offset)
{
    TestBytes file = test_read_file(path);
    file.data[offset] ^= 1;
    test_write_file(path, file.data, file.size);
}

START_TEST(damage_costs_its_entry_and_a_warning)
{
    FozWriter writer = foz_writer_open("game.foz", FOZ_VERSION);
    uint64_t module = add_module(&writer, 8);
    uint64_t pipeline = add_pipeline(&writer, 2, 7);
    add_pipeline(&writer, 8, 0);
    foz_write_module(&writer, 9, "no SPIR-V at all, this.", 24);
    foz_writer_close(&writer);
    write_game("game.foz", GAME_WHOLE, 1, 5);
    flip_byte("game.foz", module + FOZ_ENTRY_HEADER + 9);
    flip_byte("game.foz", pipeline + FOZ_ENTRY_HEADER + 9);
    shell(0, "truncate -s -5 game.foz");

    TestRun run = warm(0, "game.foz");
    ck_assert_int_eq(count_matches(run.err.data, "spvcache: game.foz: warning: "), 4);
    ck_assert_int_eq(count_matches(run.err.data, "bad checksum"), 2);
    ck_assert_contains(run.err.data, "cut off");
    ck_assert_contains(run.err.data, "module 0000000000000009: ");
    ck_assert_int_eq(summary(run, "damaged"), 3);
    ck_assert_int_eq(summary(run, "stages_without_module"), 3);
    ck_assert_int_eq(count_misses_of_game(1, 4), 0);
    ck_assert_contains(warm(0, "game.foz").err.data, "3 damaged entries");
    ck_assert_contains(shell(0, "spvcache warm game.foz --json").out.data, "magic");
}

START_TEST(a_damaged_module_is_taken_from_another_archive)
{
    FozWriter writer = foz_writer_open("game.foz", FOZ_VERSION);
    uint64_t module = add_module(&writer, 2);
    foz_writer_close(&writer);
    flip_byte("game.foz", module + FOZ_ENTRY_HEADER + 9);
    write_game("game.foz", GAME_PIPELINES, 2, 2);
    write_game("whole.foz", GAME_MODULES, 2, 2);
    TestRun run = warm(0, "game.foz whole.foz");
    ck_assert_int_eq(count_matches(run.err.data, "\n"), 1);
    ck_assert_int_eq(summary(run, "stages_without_module"), 0);
    ck_assert_int_eq(count_misses_of_game(2, 2), 0);
}

START_TEST(an_archive_that_cannot_be_used_is_an_error_and_the_rest_is_done)
{
    FozWriter writer = foz_writer_open("future.foz", 99);
    foz_writer_close(&writer);
    write_game("game.foz", GAME_WHOLE, 1, 2);
    TestRun run = warm(1, "future.foz game.foz");
    ck_assert_contains(run.err.data, "future.foz: ");
    ck_assert_contains(run.out.data, "\"result\": \"failed\"");
    ck_assert_int_eq(count_misses_of_game(1, 2), 0);
    ck_assert_contains(warm(1, "absent.foz").err.data, "absent.foz: cannot read");
    shell(0, "touch empty.foz; spvcache warm empty.foz");
}

START_TEST(a_folder_as_users_keep_it_works)
{
    shell(0, "mkdir -p in/deep; cd in; ln -s .. deep/up; ln -s loop loop; mkfifo pipe.foz pipe.spv;"
             "echo notes >notes.foz; cp ../a.spv A.SPV; cp ../a.spv $'deep/-odd\\n\\377'");
    write_game("in/deep/no extension", GAME_WHOLE, 1, 2);
    write_game("in/\"archive\033.spv", GAME_WHOLE, 3, 4);
    write_game("in/foz_cache.foz", GAME_MODULES, 5, 5);
    shell(0, "printf 9f3a9f3a9f3a9f3a9f3a9f3a | dd of=in/foz_cache.foz bs=1 seek=16 conv=notrunc");
    TestRun run = warm(0, "in");
    ck_assert_contains(run.err.data, "in/foz_cache.foz: skipped: ");
    ck_assert_contains(run.err.data, "Mesa");
    ck_assert_int_eq(summary(run, "archives"), 2);
    ck_assert_int_eq(summary(run, "modules"), 6);
    ck_assert_int_eq(summary(run, "skipped_files"), 5);
    ck_assert_int_eq(count_misses_of_game(1, 4), 0);
}

static void install_steam_games(void)
{
    write_game("620.foz", GAME_WHOLE, 1, 2);
    write_game("70.foz", GAME_WHOLE, 3, 6);
    shell(0, "for id in 620 70; do d=~/.local/share/Steam/steamapps/shadercache/$id/fozpipelinesv6;"
             "  mkdir -p $d; mv $id.foz $d/steam_pipeline_cache.foz; done; cd $d/../../..;"
             "printf 'AppState { name \"Portal \\\\\"2\\\\\"\\033\" }' >appmanifest_620.acf;"
             "echo 'AppState { name Doom }' >appmanifest_5.acf");
}

START_TEST(steam_games_are_named)
{
    setenv("HOME", test_temp_dir(), 1);
    install_steam_games();
    const char *out = warm(0, "--steam --json").out.data;
    const char *portal = "\"app_id\": 620, \"game\": \"Portal \\\"2\\\"\\u001b\"";
    ck_assert_int_eq(count_matches(out, test_format("\"cache\": \"miss\", %s}", portal)), 2);
    ck_assert_contains(out, test_format("{%s, \"archives\": 1, \"distinct_modules\": 2, "
                                        "\"pipelines\": 4}]}",
                                        portal));
    test_write_text("out", out);
    shell(0, "grep '\"progress\".*\"app_id\": 70, \"game\": \"application 70\"' out;"
             "python3 -m json.tool --json-lines out; spvcache clear");
    const char *screen = on_terminal(0, "spvcache warm --steam 620 620");
    ck_assert_contains(screen, " left: Portal \"2\"\\x1b");
    ck_assert_int_eq(count_matches(screen, "Portal \"2\"\\x1b (620), 1 archive: 2 distinct"), 1);
}

START_TEST(steam_is_warmed_whole_or_by_application)
{
    setenv("HOME", test_temp_dir(), 1);
    ck_assert_contains(warm(1, "--steam").err.data, "no Steam");
    install_steam_games();
    ck_assert_int_eq(summary(warm(0, "--steam 620"), "modules"), 2);
    ck_assert_int_eq(summary(warm(0, "--steam"), "modules"), 6);
    ck_assert_int_eq(count_misses_of_game(1, 6), 0);
    ck_assert_contains(warm(1, "--steam 5").err.data, "application 5, Doom");
    ck_assert_contains(warm(2, "--steam portal").err.data, "not 'portal'");
    shell(0, "echo 'a { 1 {' >~/.local/share/Steam/steamapps/libraryfolders.vdf");
    ck_assert_contains(warm(0, "--steam").err.data, "steamapps/libraryfolders.vdf: warning: ");
}

TCase *archives_case(void)
{
    TCase *tests = cli_daemon_case("archives");
    tcase_add_loop_test(tests, a_first_launch_after_warm_up_has_no_miss, 0, 2);
    tcase_add_test(tests, a_module_that_cannot_gain_is_counted_and_not_sent);
    tcase_add_test(tests, a_file_is_stored_for_get_and_for_the_layer);
    tcase_add_test(tests, an_export_carries_what_the_layer_asks_for);
    tcase_add_test(tests, variants_go_with_the_module_of_their_own_archive);
    tcase_add_test(tests, each_distinct_variant_is_asked_for_once);
    tcase_add_loop_test(tests, a_module_may_be_in_another_archive, 0, 2);
    tcase_add_test(tests, a_stage_without_its_module_waits_for_a_run_that_has_it);
    tcase_add_test(tests, options_apply_to_archives);
    tcase_add_test(tests, json_has_a_line_for_each_module_and_nothing_else);
    tcase_add_test(tests, damage_costs_its_entry_and_a_warning);
    tcase_add_test(tests, a_damaged_module_is_taken_from_another_archive);
    tcase_add_test(tests, an_archive_that_cannot_be_used_is_an_error_and_the_rest_is_done);
    tcase_add_test(tests, a_folder_as_users_keep_it_works);
    tcase_add_test(tests, steam_games_are_named);
    tcase_add_test(tests, steam_is_warmed_whole_or_by_application);
    return tests;
}
