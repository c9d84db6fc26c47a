/* spvcache reduce: how the user's test is started and ended. */
#include "tests/cli/reduce.h"

#include <signal.h>
#include <stdlib.h>

#define REDUCE "spvcache reduce a.spv -o b.spv "

/* An ended process may linger as a zombie, if nobody reaps orphans. */
static void await_end_of_those_in_pids(void)
{
    shell(0, "[ -s pids ]; for pid in $(cat pids); do"
             "  while grep -qs '^State:.[^ZX]' /proc/$pid/status; do sleep 0.01; done; done");
}

START_TEST(arguments_arrive_as_given_and_the_streams_are_apart)
{
    /* Without #!, and found on PATH. */
    test_write_text("plain",
                    "printf '<%s>' \"$@\" >arguments; cat >>stdin; echo noise; echo noise >&2");
    TestRun run = shell(0, "chmod +x plain; PATH=$PWD:$PATH " REDUCE
                           "--step-limit 1 -- plain 'a b' '' '$(x);*' -- -o <a.spv");
    const char *arguments = test_read_file("arguments").data;
    ck_assert_contains(arguments, "<a b><><$(x);*><--><-o></");
    ck_assert_contains(arguments, test_format("%s/spvcache-", getenv("TMPDIR")));
    ck_assert_contains(arguments, ".spv>");
    ck_assert_uint_eq(test_read_file("stdin").size, 0);
    ck_assert(!test_contains(run.out.data, "noise") && !test_contains(run.err.data, "noise"));
}

START_TEST(a_test_may_spoil_its_file_and_leave_things_behind)
{
    write_script(
        "messy",
        "./adds \"$1\"; answer=$?; mkdir \"${1%/*}/d\" || exit 1\n"
        "ln -s \"$PWD\" \"${1%/*}/d/link\"; echo >\"$1\"; [ $answer = 0 ] || rm -r \"${1%/*}\"\n"
        "sleep 1000 & echo $! >>pids; exit $answer");
    shell(0, REDUCE "--step-limit 5 -- ./adds; mv b.spv tidy.spv;" REDUCE
                    "--step-limit 5 -- ./messy; cmp b.spv tidy.spv");
    await_end_of_those_in_pids();
    assert_no_litter();
}

START_TEST(tests_run_at_once_and_an_overrun_is_killed_with_its_children)
{
    /* Each candidate's test writes down that it met the other, and then hangs. */
    write_script("hangs", "cmp -s a.spv \"$1\" && exit; sleep 1000 & echo $! >>pids\n"
                          "until [ $(wc -l <pids) = 2 ]; do sleep 0.01; done; echo >>met; wait");
    const char *json = shell(0, REDUCE "-j2 --step-limit 2 --timeout 3 --json -- ./hangs").out.data;
    ck_assert_int_eq(number_in_json(json, "timeouts"), 2);
    ck_assert_str_eq(test_read_file("met").data, "\n\n");
    assert_holds("b.spv", sample);
    await_end_of_those_in_pids();
}

static const int endings[] = {SIGINT, SIGTERM, SIGKILL};

START_TEST(an_interruption_keeps_the_best_case_and_leaves_nothing_else)
{
    write_script("interrupts",
                 test_format("cmp -s a.spv \"$1\" && exit; [ -e best ] || exec cp \"$1\" best\n"
                             "sleep 1000 & echo $$ $! >pids; kill -%d $PPID; wait",
                             endings[_i]));
    signal(SIGINT, SIG_DFL);
    TestRun run =
        test_run(TEST_ARGS("spvcache", "reduce", "a.spv", "-o", "b.spv", "--", "./interrupts"));
    ck_assert_int_eq(run.status, 128 + endings[_i]);
    if (endings[_i] == SIGKILL)
        shell(0, "while [ -e $TMPDIR/spvcache-* ]; do sleep 0.01; done");
    else
        ck_assert_contains(run.err.data, "best case so far");
    assert_no_litter();
    assert_holds("b.spv", test_read_file("best"));
    await_end_of_those_in_pids();
}

START_TEST(an_interruption_gives_a_stream_the_best_case)
{
    write_script("interrupts", "cmp -s a.spv \"$1\" && exit; [ -e best ] || exec cp \"$1\" best\n"
                               "kill $PPID; sleep 1000");
    TestRun run = shell(128 + SIGTERM, "spvcache reduce a.spv -o - -- ./interrupts >b.spv");
    ck_assert_contains(run.err.data, "best case so far");
    assert_holds("b.spv", test_read_file("best"));
}

TCase *reduce_processes_case(void)
{
    TCase *tests = reduction_case("reduce_processes");
    tcase_add_test(tests, arguments_arrive_as_given_and_the_streams_are_apart);
    tcase_add_test(tests, a_test_may_spoil_its_file_and_leave_things_behind);
    tcase_add_test(tests, tests_run_at_once_and_an_overrun_is_killed_with_its_children);
    tcase_add_loop_test(tests, an_interruption_keeps_the_best_case_and_leaves_nothing_else, 0,
                        TEST_COUNT(endings));
    tcase_add_test(tests, an_interruption_gives_a_stream_the_best_case);
    return tests;
}
