/* What a later run may skip, and when it may not. */
#include "tests/warm/warm.h"

#include <stdlib.h>

START_TEST(a_second_run_asks_for_nothing_even_after_a_restart)
{
    write_game("game.foz", GAME_WHOLE, 1, 4);
    warm(0, "game.foz a.spv");
    shell(0, "spvcache stop");
    TestRun run = warm(0, "game.foz a.spv");
    ck_assert_int_eq(summary(run, "hits"), 3);
    ck_assert_int_eq(summary(run, "done_earlier"), 13);
    ck_assert_int_eq(count_requests(), 0);
}

START_TEST(marks_hide_no_change_of_the_deny_list)
{
    write_game("game.foz", GAME_WHOLE, 1, 2);
    write_module(1);
    write_module(2);
    shell(0, "spvcache deny add 1.spv; spvcache deny add 2.spv");
    ck_assert_int_eq(summary(warm(0, "game.foz"), "optimized"), 0);
    ck_assert_int_eq(statistic("optimized"), 0);
    write_game("game.foz", GAME_WHOLE, 3, 3);
    warm(0, "game.foz");
    ck_assert_int_eq(summary(warm(0, "game.foz"), "done_earlier"), 9);
    shell(0, "spvcache deny remove 1.spv; spvcache deny remove 2.spv");
    ck_assert_int_eq(summary(warm(0, "game.foz"), "optimized"), 2);
    ck_assert_int_eq(count_misses_of_game(1, 3), 0);
    shell(0, "spvcache deny add 1.spv");
    ck_assert_int_eq(summary(warm(0, "game.foz"), "optimized"), 1);
}

START_TEST(a_grown_archive_costs_its_new_entries)
{
    write_game("whole", GAME_WHOLE, 1, 6);
    FozWriter writer = foz_writer_append("whole");
    uint64_t last = add_module(&writer, 7);
    add_pipeline(&writer, 2, 5);
    foz_writer_close(&writer);
    shell(0, test_format("head -c %lu whole >game.foz", (unsigned long)last + 99));
    ck_assert_int_eq(summary(warm(0, "game.foz"), "damaged"), 1);
    long before = count_requests();
    shell(0, test_format("tail -c +%lu whole >>game.foz", (unsigned long)last + 100));
    TestRun run = warm(0, "game.foz");
    ck_assert_str_eq(run.err.data, "");
    ck_assert_int_eq(summary(run, "variants"), 1);
    ck_assert_int_eq(count_requests() - before, 2);
}

START_TEST(a_new_archive_costs_only_its_own_variants_of_an_old_ones_modules)
{
    write_game("old.foz", GAME_WHOLE, 1, 6);
    warm(0, "old.foz");
    FozWriter writer = foz_writer_open("new.foz", FOZ_VERSION);
    for (uint32_t module = 1; module <= 4; module++)
        add_pipeline(&writer, module, 5);
    foz_writer_close(&writer);
    long before = count_requests();
    TestRun run = warm(0, "old.foz new.foz");
    ck_assert_int_eq(summary(run, "done_earlier"), 18);
    ck_assert_int_eq(summary(run, "modules"), 6);
    ck_assert_int_eq(count_requests() - before, 2);
    ck_assert_int_eq(summary(warm(0, "new.foz old.foz"), "done_earlier"), 22);
}

START_TEST(a_rewritten_file_is_done_again)
{
    write_game("game.foz", GAME_WHOLE, 1, 2);
    warm(0, "game.foz a.spv");
    write_game("other", GAME_WHOLE, 3, 8);
    write_module(9);
    shell(0, "touch -r a.spv 9.spv; cat other >game.foz; cp -p 9.spv a.spv");
    ck_assert_int_eq(summary(warm(0, "game.foz a.spv"), "done_earlier"), 0);
    ck_assert_int_eq(count_misses_of_game(3, 9), 0);
}

#define MARKS "$SPVCACHE_DIR/warm"
#define KEEP_MARKS "cp -r " MARKS " kept;"
#define RESTORE_MARKS "cp -r kept/. " MARKS ";"

static const char *const lapses[] = {
    KEEP_MARKS "spvcache clear; test -z \"$(ls " MARKS ")\";" RESTORE_MARKS,
    "spvcache stop; rm $SPVCACHE_DIR/cache.mdb",
    /* Another cache, with as many entries. */
    KEEP_MARKS "spvcache stop; rm -r $SPVCACHE_DIR; spvcache warm other.foz;" RESTORE_MARKS,
    "spvcache stop; cp older.mdb $SPVCACHE_DIR/cache.mdb",
    "spvcache stop; SPVCACHE_MAX_SIZE=1M spvcache warm other.foz || true; spvcache stop",
    "truncate -s -8 " MARKS "/*",
    "for m in " MARKS "/*; do printf '\\177' | dd of=$m bs=1 seek=23 conv=notrunc; done",
};

START_TEST(a_mark_lapses_with_what_it_vouches_for)
{
    write_game("game.foz", GAME_WHOLE, 1, 4);
    write_game("other.foz", GAME_MODULES, 101, _i == 4 ? 4500 : 120);
    shell(0, "spvcache warm a.spv; spvcache stop; cp $SPVCACHE_DIR/cache.mdb older.mdb");
    warm(0, "game.foz");
    shell(0, lapses[_i]);
    ck_assert_int_eq(summary(warm(0, "game.foz"), "done_earlier"), 0);
    ck_assert_int_eq(count_misses_of_game(1, 4), 0);
}

START_TEST(a_mark_lapses_with_the_optimizer)
{
    write_game("game.foz", GAME_WHOLE, 1, 4);
    setenv("OLD", test_built("tests/broken/spvcache"), 1);
    TestRun run = shell(0, "\"$OLD\" warm game.foz; \"$OLD\" warm --progress-json game.foz");
    ck_assert_int_gt(summary(run, "done_earlier"), 0);
    shell(0, "spvcache stop");
    ck_assert_int_eq(summary(warm(0, "game.foz"), "done_earlier"), 0);
    ck_assert_int_eq(count_misses_of_game(1, 4), 0);
}

/* A pipe among the inputs holds the run at a known point: opening it returns when `warm` has. */
#define HELD_RUN "mkfifo late; spvcache warm -j1 in late game.foz --json >out & exec 3>late;"
#define LET_GO "cat a.spv >&3; exec 3>&-;"

START_TEST(what_the_cache_loses_during_a_run_is_done_again)
{
    static const char *const losses[] = {"spvcache clear;",
                                         "kill -9 $(spvcache stats | sed -n 's/^pid *//p');"};
    write_modules("in", 40);
    write_game("game.foz", GAME_WHOLE, 1, 4);
    warm(0, "game.foz");
    shell(0, test_format(HELD_RUN "%s" LET_GO "wait $!", losses[_i]));
    ck_assert_int_eq(count_matches(test_read_file("out").data, "\n"), 45);
    ck_assert_int_eq(count_misses_of_game(1, 4), 0);
    shell(0, "test $(spvcache get in --out-dir got --json | grep -c '\"hit\"') = 40");
}

/* The large file ends the first batch, so the pipe's module is stored before the loss. */
START_TEST(a_lost_module_from_a_pipe_is_done_again)
{
    shell(1, "truncate -s 1M large; mkfifo late; cat " VARIANTS " |"
             "spvcache warm -j1 - large late & exec 3>late; spvcache clear;" LET_GO "wait $!");
    ck_assert_contains(shell(0, "spvcache get " VARIANTS " -o b.spv --json").out.data, "\"hit\"");
}

START_TEST(a_killed_run_resumes)
{
    write_modules("in", 40);
    shell(
        0,
        "mkfifo late last; spvcache warm -j1 in late in last >out & exec 3>late; sleep 1.1;" LET_GO
        "exec 3>last; kill -9 $!; wait $! || true; rm late last; cp a.spv late; cp a.spv last");
    ck_assert_int_ge(summary(warm(0, "in late in last"), "done_earlier"), 80);
    ck_assert_int_eq(statistic("optimized"), 41);
}

START_TEST(a_daemon_that_cannot_store_is_an_error_and_marks_nothing)
{
    write_game("game.foz", GAME_WHOLE, 1, 2);
    shell(0, "mkdir $SPVCACHE_DIR/cache.mdb");
    ck_assert_contains(warm(1, "game.foz").err.data, "cannot store");
    shell(0, "test ! -e " MARKS);
}

/* With -j1 there are so many pieces that the size comes from a sample of them. */
START_TEST(the_cap_stops_the_run_and_the_size_it_names_is_enough)
{
    setenv("SPVCACHE_MAX_SIZE", "1M", 1);
    write_game("game.foz", GAME_WHOLE, 1, 10);
    warm(0, "game.foz");
    write_game("game.foz", GAME_WHOLE, 11, 1500);
    TestRun run = warm(1, _i == 0 ? "game.foz" : "game.foz -j1");
    long needed = summary(run, "needed_bytes");
    ck_assert_contains(run.out.data, "\"result\": \"cache_full\"");
    ck_assert_contains(run.err.data, test_format("SPVCACHE_MAX_SIZE=%ldM", needed >> 20));
    ck_assert_int_eq(statistic("evictions"), 0);
    ck_assert_int_eq(count_misses_of_game(1, 10), 0);

    setenv("SPVCACHE_MAX_SIZE", test_format("%ld", needed), 1);
    shell(0, "spvcache stop; spvcache warm game.foz");
    ck_assert_int_eq(statistic("entries"), 2250);
    ck_assert_int_lt(needed, 3 * statistic("file_bytes"));
}

START_TEST(copies_of_a_file_add_nothing_to_the_size_it_names)
{
    write_modules("in", 1200);
    shell(0, "mkdir all; for i in 1 2 3 4 5 6; do cp -rl in all/$i; done");
    setenv("SPVCACHE_MAX_SIZE", "1M", 1);
    long needed = summary(warm(1, "all"), "needed_bytes");
    setenv("SPVCACHE_MAX_SIZE", test_format("%ld", needed), 1);
    shell(0, "spvcache stop; spvcache warm in");
    ck_assert_int_lt(needed, 3 * statistic("file_bytes"));
}

TCase *marks_case(void)
{
    TCase *tests = cli_daemon_case("marks");
    tcase_add_test(tests, a_second_run_asks_for_nothing_even_after_a_restart);
    tcase_add_test(tests, marks_hide_no_change_of_the_deny_list);
    tcase_add_test(tests, a_grown_archive_costs_its_new_entries);
    tcase_add_test(tests, a_new_archive_costs_only_its_own_variants_of_an_old_ones_modules);
    tcase_add_test(tests, a_rewritten_file_is_done_again);
    tcase_add_loop_test(tests, a_mark_lapses_with_what_it_vouches_for, 0, TEST_COUNT(lapses));
    tcase_add_loop_test(tests, what_the_cache_loses_during_a_run_is_done_again, 0, 2);
    tcase_add_test(tests, a_mark_lapses_with_the_optimizer);
    tcase_add_test(tests, a_lost_module_from_a_pipe_is_done_again);
    tcase_add_test(tests, a_killed_run_resumes);
    tcase_add_test(tests, a_daemon_that_cannot_store_is_an_error_and_marks_nothing);
    tcase_add_loop_test(tests, the_cap_stops_the_run_and_the_size_it_names_is_enough, 0, 2);
    tcase_add_test(tests, copies_of_a_file_add_nothing_to_the_size_it_names);
    return tests;
}
