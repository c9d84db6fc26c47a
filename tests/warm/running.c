/* What a run looks like from outside: its priority and its progress. */
#include "tests/warm/warm.h"

#include <stdlib.h>

START_TEST(the_command_has_low_priority_and_the_daemon_that_it_starts_has_not)
{
    test_require_tool("chrt");
    test_require_tool("ionice");
    shell(0, "priority() { chrt -p $1 | sed 's/.*: //'; ionice -p $1; };"
             "mkfifo late; spvcache warm late & exec 3>late;"
             "priority $! | grep -x SCHED_BATCH; priority $! | grep -x idle;"
             "diff <(priority $$) <(priority $(spvcache stats | sed -n 's/^pid *//p'));"
             "cat a.spv >&3; exec 3>&-; wait $!");
}

/* No stage has a module, so all the work is the command's own. */
START_TEST(the_command_takes_turns_beside_a_game)
{
    write_game("game.foz", GAME_PIPELINES, 1, 300);
    shell(0,
          "taskset -pc $(awk '{print $39}' /proc/$$/stat) $$; export SPVCACHE_BACKGROUND_SHARE=4;"
          "timeout 60 sh -c 'while :; do :; done' & trap 'kill $!' EXIT;"
          "while spvcache warm game.foz; spvcache stats | grep -x 'warm_up_pauses *0'; do"
          "  touch game.foz; kill -0 $!; done");
    ck_assert_int_gt(statistic("warm_up_pauses"), 0);
    ck_assert_int_eq(count_requests(), 0);
}

/* The machine may be busy, so the daemon gets a /proc/stat in which the idle time runs or stands.
 */
START_TEST(the_idle_time_decides_whether_it_pauses)
{
    write_game("game.foz", GAME_PIPELINES, 1, 300);
    setenv("STEP", _i ? "100000" : "0", 1);
    setenv("SPVCACHE_BACKGROUND_SHARE", "1", 1);
    test_write_text(
        "script",
        "mkfifo stat; mount --bind stat /proc/stat; cpu=$(awk '{print $39}' /proc/$$/stat)\n"
        "taskset -pc $cpu $$; touch samples; trap 'kill $!' EXIT\n"
        "(trap '' PIPE; for ((idle = 1; ; idle += STEP)); do\n"
        "  printf 'cpu%s 1 0 1 %s 0 0 0 0\\nintr 0\\n' $cpu $idle >stat || true\n"
        "  echo >>samples; sleep 0.05; done) &\n"
        "until (($(wc -l <samples) > 4)); do spvcache warm game.foz; done\n"
        "while ((STEP == 0)) && spvcache stats | grep -x 'warm_up_pauses *0'; do\n"
        "  spvcache warm game.foz; done\n"
        "spvcache stats --json >counts; spvcache stop\n");
    shell(0, "unshare --map-root-user --mount bash -e script");
    ck_assert_int_eq(number_in_json(test_read_file("counts").data, "warm_up_pauses") == 0, _i);
}

START_TEST(a_launcher_gets_progress_and_a_summary)
{
    write_game("game.foz", GAME_WHOLE, 1, 4);
    const char *out = warm(0, "game.foz").out.data;
    ck_assert_contains(
        out, "{\"event\": \"progress\", \"phase\": \"warm\", \"done\": 0, \"total\": 12}");
    ck_assert_contains(out, "\"done\": 12, \"total\": 12, \"rate\": ");
    ck_assert_contains(out, "\"seconds_left\": 0.0");
    ck_assert_contains(out, "{\"event\": \"summary\", \"result\": \"done\"");
    ck_assert_int_eq(count_matches(out, "{\"event\": "), count_matches(out, "\n"));
}

START_TEST(a_file_is_a_hit_only_if_both_its_forms_were_stored)
{
    write_module(1);
    shell(0, "spvcache get 1.spv -o result; cp 1.spv copy.spv");
    ck_assert_int_eq(summary(warm(0, "1.spv"), "hits"), 0);
    ck_assert_int_eq(summary(warm(0, "copy.spv"), "hits"), 1);
}

START_TEST(a_terminal_gets_a_bar)
{
    write_game("game.foz", GAME_WHOLE, 1, 4);
    const char *screen = on_terminal(0, "spvcache warm game.foz --json");
    ck_assert_contains(screen, "] 12/12, ");
    ck_assert_contains(screen, "/s, ");
    ck_assert_contains(screen, " left");
}

START_TEST(with_no_daemon_an_archive_is_given_up_at_once)
{
    write_game("game.foz", GAME_WHOLE, 1, 4);
    TestRun run = shell(1, "SPVCACHE_SOCKET=$PWD/a.spv spvcache warm game.foz --progress-json");
    ck_assert_int_eq(count_matches(run.err.data, "\n"), 1);
    ck_assert_contains(run.out.data, "\"result\": \"failed\", \"reason\": \"the daemon");
}

TCase *running_case(void)
{
    TCase *tests = cli_daemon_case("running");
    tcase_add_test(tests, the_command_has_low_priority_and_the_daemon_that_it_starts_has_not);
    tcase_add_test(tests, the_command_takes_turns_beside_a_game);
    tcase_add_loop_test(tests, the_idle_time_decides_whether_it_pauses, 0, 2);
    tcase_add_test(tests, a_launcher_gets_progress_and_a_summary);
    tcase_add_test(tests, a_file_is_a_hit_only_if_both_its_forms_were_stored);
    tcase_add_test(tests, a_terminal_gets_a_bar);
    tcase_add_test(tests, with_no_daemon_an_archive_is_given_up_at_once);
    return tests;
}
