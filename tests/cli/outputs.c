/* Where results go, and that nothing is lost on the way. */
#include "tests/cli/cli.h"

#include <signal.h>
#include <unistd.h>

START_TEST(a_result_may_replace_its_input)
{
    TestRun run = shell(0, "mkdir in; cp a.spv in; ln -s a.spv in/link.spv; chmod 640 a.spv;"
                           "spvcache opt a.spv -o a.spv; stat -c %a a.spv >&2;"
                           "spvcache opt in --out-dir in; test -L in/link.spv");
    assert_holds("a.spv", optimized);
    assert_holds("in/a.spv", optimized);
    ck_assert_str_eq(run.err.data, "640\n");
}

START_TEST(a_new_file_obeys_the_umask_and_may_have_the_longest_name)
{
    TestRun run =
        shell(0, "umask 027; n=$(printf %0255d 0); spvcache opt a.spv -o $n; stat -c %a $n");
    ck_assert_str_eq(run.out.data, "640\n");
}

START_TEST(links_pipes_and_descriptors_are_written_through)
{
    shell(0, "mkdir sub; ln -s target sub/link; spvcache opt a.spv -o sub/link; test -L sub/link;"
             "mkfifo pipe; cat pipe >piped & spvcache opt a.spv -o pipe; wait; test -p pipe;"
             "exec 3>held; spvcache opt a.spv -o /dev/fd/3; cat /dev/fd/3 >seen;"
             "ln -s /dev/fd/1 stdout; echo x >log; spvcache opt a.spv -o stdout >>log;"
             "tail -c +3 log >appended");
    static const char *const outputs[] = {"sub/target", "piped", "seen", "appended"};
    for (int i = 0; i < TEST_COUNT(outputs); i++)
        assert_holds(outputs[i], optimized);
}

START_TEST(no_link_leads_a_result_out_of_its_folder)
{
    TestRun run = shell(1, "mkdir -p in/{away/new,near} out/real else; echo old >else/kept;"
                           "for f in away/new/a near/a file dangling; do cp a.spv in/$f.spv; done;"
                           "ln -s ../else out/away; ln -s $PWD/out/real out/near; ln -s out named;"
                           "ln -s ../else/kept out/file.spv; ln -s ../else/made out/dangling.spv;"
                           "spvcache opt in --out-dir named/");
    ck_assert_int_eq(count_matches(run.err.data, "a link leads to"), 3);
    assert_holds("out/real/a.spv", optimized);
    run = shell(1, "ln -s ../else/kept out/a.before.spv; cp a.spv original;"
                   "spvcache bisect a.spv --out-dir out -- sh -c '! cmp -s original $0'");
    ck_assert_contains(run.err.data, "a link leads to");
    run = shell(1, "trap 'spvcache stop' EXIT; export SPVCACHE_SOCKET=$SPVCACHE_DIR/socket;"
                   "ln -s ../else/kept out/$(spvcache deny add a.spv | cut -d' ' -f2).spv;"
                   "spvcache deny list --out-dir out");
    ck_assert_contains(run.err.data, "a link leads to");
    assert_files("else", "kept ");
    ck_assert_str_eq(test_read_file("else/kept").data, "old\n");
}

START_TEST(a_failure_leaves_the_old_output_and_nothing_else)
{
    shell(1, "cp a.spv out; echo junk | spvcache opt - -o out");
    TestRun run = shell(1, "(ulimit -f 0; spvcache opt a.spv -o out 2>&1) | cat");
    ck_assert_contains(run.out.data, "a.spv: cannot write out: File too large");
    ck_assert_contains(shell(1, "spvcache opt a.spv -o no/out").err.data, "cannot write no/out");
    ck_assert_contains(shell(1, "spvcache opt a.spv --out-dir out").err.data, "Not a directory");
    ck_assert_contains(shell(1, "spvcache opt a.spv -o - >/dev/full").err.data, "No space");
    ck_assert_contains(shell(1, "spvcache --help >/dev/full").err.data, "standard output");
    run = shell(1, "spvcache opt a.spv -o /dev/null --json >/dev/full");
    ck_assert_contains(run.err.data, "standard output: No space");
    assert_holds("out", sample);
    assert_files(".", "a.spv out ");
}

START_TEST(of_two_inputs_for_one_output_the_first_wins)
{
    write_modules("x", 1);
    TestRun run = shell(1, "mv x/000.spv x/a.spv; spvcache opt a.spv x --out-dir out");
    ck_assert_contains(run.err.data, "x/a.spv: its output out/a.spv clashes with that of a.spv");
    assert_holds("out/a.spv", optimized);

    run = shell(1, "mkdir -p y/a.spv; cp a.spv y/a.spv/b.spv; spvcache opt y a.spv --out-dir two");
    ck_assert_contains(run.err.data, "y/a.spv/b.spv: its output");
    assert_holds("two/a.spv", optimized);
}

START_TEST(an_input_named_twice_is_done_once)
{
    ck_assert_contains(shell(0, "spvcache opt a.spv ./a.spv . --out-dir out").out.data,
                       "1 module in");
}

START_TEST(an_output_never_replaces_another_input)
{
    write_modules("in", 1);
    TestRun run = shell(1, "mkdir in/in; cp in/000.spv in/in; cp a.spv in/000.spv;"
                           "spvcache opt in --out-dir .");
    ck_assert_contains(run.err.data,
                       "in/in/000.spv: its output would replace the input in/000.spv");
    assert_holds("in/000.spv", sample);
    assert_holds("000.spv", optimized);

    shell(1, "chmod 200 in/000.spv;" UNPRIVILEGED "spvcache opt in --out-dir .");
    shell(0, "chmod 600 in/000.spv; cmp in/000.spv a.spv");
}

START_TEST(parallel_runs_match_a_serial_one)
{
    write_modules("in", 100);
    shell(0, "for i in 1 4 7; do echo junk >in/0${i}5.spv; done; for j in 1 8; do"
             "  { spvcache opt in --out-dir out$j -j$j --json 2>err$j || echo status $?; } |"
             "  sed 's/\"seconds\": [0-9.]*//' >json$j; done; grep -x 'status 1' json8;"
             "diff -r out1 out8; cmp json1 json8; cmp err1 err8; test $(ls out8 | wc -l) = 97");
}

START_TEST(an_interrupted_run_leaves_only_whole_files)
{
    write_modules("in", 300);
    for (int round = 0; round < 10; round++) {
        const char *out = test_temp_dir();
        /* The pipe has no writer, so the run cannot end before the signal. */
        shell(0, "test -p stuck || mkfifo stuck");
        pid_t pid =
            test_spawn(TEST_ARGS("spvcache", "opt", "-j4", "in", "stuck", "--out-dir", out), NULL);
        while (!test_file_exists(test_format("%s/%03d.spv", out, round)))
            usleep(100);
        kill(pid, SIGTERM);
        ck_assert_int_eq(test_wait(pid), 128 + SIGTERM);
        const char *strays =
            test_format("find %s -type f ! \\( -name '*.spv' -size %zuc \\)", out, optimized.size);
        ck_assert_str_eq(shell(0, strays).out.data, "");
    }
}

/* While the command waits for its pipe, that would have the number of a closed stream. */
START_TEST(no_file_takes_the_place_of_a_closed_stream)
{
    shell(0, "mkfifo late; spvcache opt late -o b.spv <&- >&- 2>&- & exec 3>late;"
             "until readlink /proc/$!/fd/* | grep late >/dev/null; do sleep 0.01; done;"
             "readlink /proc/$!/fd/[012] >streams; cat a.spv >&3; exec 3>&-; wait $!");
    ck_assert_str_eq(test_read_file("streams").data, "/\n/\n/\n");
    assert_holds("b.spv", optimized);
    ck_assert_contains(shell(1, "spvcache opt a.spv -o - >&-").err.data, "Bad file descriptor");
}

START_TEST(a_signal_ends_the_first_process_of_a_container)
{
    shell(128 + SIGTERM, "mkfifo late; unshare -r --pid --kill-child spvcache opt late -o b.spv &"
                         "exec 3>late; kill $(</proc/$!/task/$!/children); wait $!");
    assert_files(".", "a.spv late ");
}

/* Root can give the file to anybody; another user, to the last of their groups. */
START_TEST(a_replaced_file_keeps_its_owner)
{
    shell(0, "chown 1:1 a.spv || chgrp $(id -G | sed 's/.* //') a.spv; stat -c %u:%g a.spv >owner");
    ck_assert_msg(
        !test_contains(test_read_file("owner").data, test_format("%d:%d\n", getuid(), getgid())),
        "this test needs root, or a user with a second group");
    shell(0, "spvcache opt a.spv -o a.spv; stat -c %u:%g a.spv | cmp - owner");
}

TCase *outputs_case(void)
{
    TCase *tests = cli_case("outputs");
    tcase_add_test(tests, a_result_may_replace_its_input);
    tcase_add_test(tests, a_new_file_obeys_the_umask_and_may_have_the_longest_name);
    tcase_add_test(tests, links_pipes_and_descriptors_are_written_through);
    tcase_add_test(tests, a_failure_leaves_the_old_output_and_nothing_else);
    tcase_add_test(tests, of_two_inputs_for_one_output_the_first_wins);
    tcase_add_test(tests, an_input_named_twice_is_done_once);
    tcase_add_test(tests, an_output_never_replaces_another_input);
    tcase_add_test(tests, parallel_runs_match_a_serial_one);
    tcase_add_test(tests, an_interrupted_run_leaves_only_whole_files);
    tcase_add_test(tests, no_file_takes_the_place_of_a_closed_stream);
    tcase_add_test(tests, a_signal_ends_the_first_process_of_a_container);
    tcase_add_test(tests, a_replaced_file_keeps_its_owner);
    tcase_add_test(tests, no_link_leads_a_result_out_of_its_folder);
    return tests;
}
