/* Ctrl-C, other runs, games and batteries. */
#include "tests/precompile/fixture.h"

#define HELD_RUN                                                                                   \
    "LAST_VALUE=10 record game; touch hold-7\n"                                                    \
    "(use_faults; exec env --default-signal=INT spvcache precompile --progress-json -j 1 >log) "   \
    "&\n"                                                                                          \
    "run=$!; await test -s held-7\n"

START_TEST(an_interrupted_run_has_done_the_earliest_and_the_next_does_the_rest)
{
    output_of(130, HELD_RUN "kill -INT $run; wait $run");
    ck_assert_contains(test_read_file("log").data, "\"result\": \"interrupted\"");
    assert_number(output_of(0, "play game"), "driver_had", 2);
    const char *out = output_of(0, "spvcache precompile --json");
    assert_number(out, "compiled", 4);
    assert_state(out, "ready");
}
END_TEST

START_TEST(a_slow_pipeline_brings_another_child)
{
    output_of(130, "LAST_VALUE=10 record game; touch hold-5 hold-6\n"
                   "(use_faults; exec env --default-signal=INT spvcache precompile -j 2) &\n"
                   "await test -s held-5; await test -s held-6\n"
                   "kill -INT $!; rm hold-*; wait $!");
}
END_TEST

START_TEST(a_second_run_waits_for_the_first_and_repeats_nothing)
{
    const char *out = output_of(0, HELD_RUN "spvcache precompile --progress-json >second &\n"
                                            "await grep -q other_run second; rm hold-7\n"
                                            "wait $!; wait $run; cat second");
    ck_assert_msg(!test_contains(out, "\"progress\""), "%s", out);
    assert_number(out, "ready", 6);
}
END_TEST

START_TEST(a_run_pauses_for_a_game_and_does_not_hold_up_a_launch)
{
    const char *out = output_of(0, HELD_RUN "mkfifo quit; spvcache run --app other -- cat quit &\n"
                                            "await grep -q '\"reason\": \"game\"' log\n"
                                            "fails kill -0 $(<held-7)\n"
                                            "LAST_VALUE=10 RUN_OPTION=--precompile play game\n"
                                            "fails grep -q summary log; : >quit; wait $run");
    ck_assert_msg(!test_contains(out, "waiting"), "%s", out);
    assert_number(out, "driver_had", 6);
    ck_assert_contains(test_read_file("log").data, "\"result\": \"done\"");
}
END_TEST

START_TEST(an_idle_run_waits_on_battery)
{
    output_of(0, "record game; mkdir -p power_supply/BAT0\n"
                 "echo Discharging >power_supply/BAT0/status\n"
                 "unshare --map-root-user --mount sh -c 'mount --bind . /sys/class && "
                 "exec spvcache precompile --when-idle --progress-json' >log &\n"
                 "await grep -q battery log; test ! -e cache\n"
                 "echo Charging >power_supply/BAT0/status; await grep -q '\"compile\"' log\n"
                 "kill $! || true; wait");
}
END_TEST

START_TEST(an_idle_run_leaves_a_daemon_that_soon_exits)
{
    const char *out =
        output_of(0, "record game; spvcache stop >&2\n"
                     "spvcache precompile --when-idle --progress-json >log &\n"
                     "await test -s log\n"
                     "pid=$(spvcache stats --json | grep -oP '\"pid\": \\K\\d+')\n"
                     "kill $! || true; wait; xargs -0 </proc/$pid/cmdline; spvcache stop >&2");
    ck_assert_contains(out, "spvcached --exit-when-idle 10\n");
}
END_TEST

TCase *pauses_case(void)
{
    TCase *tests = precompile_case("pauses");
    tcase_add_test(tests, an_interrupted_run_has_done_the_earliest_and_the_next_does_the_rest);
    tcase_add_test(tests, a_slow_pipeline_brings_another_child);
    tcase_add_test(tests, a_second_run_waits_for_the_first_and_repeats_nothing);
    tcase_add_test(tests, a_run_pauses_for_a_game_and_does_not_hold_up_a_launch);
    tcase_add_test(tests, an_idle_run_waits_on_battery);
    tcase_add_test(tests, an_idle_run_leaves_a_daemon_that_soon_exits);
    return tests;
}
