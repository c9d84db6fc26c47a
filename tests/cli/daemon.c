/* The commands that use the daemon, which they start themselves. */
#include "tests/cli/cli.h"

#include "protocol/location.h"
#include "protocol/protocol.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#ifdef SPVCACHE_CHECKED
enum { SANITIZED = true };
#else
enum { SANITIZED = false };
#endif

#define HIT "\"cache\": \"hit\""
#define MISS "\"cache\": \"miss\""

START_TEST(get_starts_a_daemon_and_gives_the_bytes_of_opt)
{
    write_modules("in", 20);
    const char *get = "spvcache get in --out-dir got -j4 --json; diff -r want got; rm -r got";
    shell(0, "spvcache opt in --out-dir want");
    ck_assert_int_eq(count_matches(shell(0, get).out.data, MISS), 20);
    ck_assert_int_eq(count_matches(shell(0, get).out.data, HIT), 20);
    ck_assert_int_eq(statistic("hits"), 20);
    ck_assert_int_eq(statistic("misses"), 20);
    ck_assert_int_eq(statistic("fallbacks"), 0);
    shell(0, "spvcache stop");
    ck_assert_int_eq(count_matches(shell(0, get).out.data, HIT), 20);
    ck_assert_int_eq(statistic("entries"), 20);
    ck_assert_int_gt(statistic("bytes"), 0);
    shell(0, "spvcache stats | grep '^hits  *20$'");
}

START_TEST(options_and_errors_are_those_of_opt)
{
    shell(0,
          "for options in '--passes cfg-cleanup' '--skip ssa-rewrite' ''; do"
          "  spvcache opt a.spv -o want $options; spvcache get - -o - $options <a.spv | cmp - want;"
          "done; rm want");
    shell(0, "touch empty.spv; head -c 102 a.spv >cut.spv");
    const char *expected = shell(1, "spvcache opt . --out-dir out").err.data;
    ck_assert_str_eq(shell(1, "rm -r out; spvcache get . --out-dir out").err.data, expected);
    assert_files("out", "a.spv ");
    ck_assert_str_eq(shell(1, "spvcache warm ./cut.spv ./empty.spv").err.data, expected);
}

START_TEST(warm_fills_the_cache_and_clear_empties_it)
{
    ck_assert_contains(shell(0, "spvcache warm .").out.data,
                       "1 optimized, 0 unchanged, 0 invalid; 0");
    ck_assert_contains(shell(0, "spvcache warm .").out.data, "1 cache hit;");
    ck_assert_contains(shell(0, "spvcache warm . --json").out.data,
                       test_format("\"out_bytes\": %zu", optimized.size));
    ck_assert_contains(shell(0, "spvcache get a.spv -o b.spv --json").out.data, HIT);
    shell(0, "spvcache stop; spvcache clear");
    ck_assert_contains(shell(0, "spvcache get a.spv -o b.spv --json").out.data, MISS);
}

START_TEST(stats_and_stop_start_no_daemon)
{
    ck_assert_contains(shell(0, "spvcache stop").err.data, "no daemon is running");
    TestRun run = shell(1, "spvcache stats --json");
    ck_assert_contains(run.err.data, "no daemon is running");
    ck_assert_str_eq(run.out.data, "");
}

START_TEST(a_started_daemon_holds_nothing_of_its_caller)
{
    /* `cat` would wait for as long as the daemon had the pipe. */
    shell(0, "spvcache get a.spv -o b.spv 2>&1 7>&1 | cat");
    long pid = statistic("pid");
    shell(0, test_format("test $(readlink /proc/%ld/cwd) = /; cut -d' ' -f6 /proc/%ld/stat |"
                         "grep -x %ld; xargs -0 </proc/%ld/cmdline | grep -e '-idle 600'",
                         pid, pid, pid, pid));
}

START_TEST(a_relative_cache_folder_is_the_callers)
{
    shell(0, "SPVCACHE_DIR=here spvcache warm a.spv; test -d here");
}

START_TEST(many_clients_start_one_daemon)
{
    TestRun run = shell(0, "for i in {1..20}; do spvcache get a.spv -o $i.spv & done; wait");
    ck_assert_str_eq(run.err.data, "");
    for (int i = 1; i <= 20; i++)
        assert_holds(test_format("%d.spv", i), optimized);
    ck_assert_int_eq(statistic("hits") + statistic("misses"), 20);
}

START_TEST(the_daemon_beside_the_command_comes_before_path)
{
    shell(0, "cp $(command -v spvcache) .; ./spvcache warm a.spv; ./spvcache stop");
    TestRun run = shell(1, "PATH=/nowhere ./spvcache warm a.spv");
    ck_assert_contains(run.err.data, "cannot start the daemon spvcached: No such file");
    test_write_text("spvcached", "#!/bin/sh\necho starting >&2; echo out of luck >&2; exit 1\n");
    run = shell(1, "chmod +x spvcached; ./spvcache clear");
    ck_assert_contains(run.err.data, "did not start: out of luck");
}

START_TEST(with_no_daemon_to_be_had_get_gives_originals_and_says_so_once)
{
    TestRun run = shell(1, "mkdir in; cp a.spv in; cp a.spv in/b.spv; echo junk >in/c.spv;"
                           "SPVCACHE_SOCKET=$PWD/a.spv spvcache get in --out-dir out --json");
    assert_files("out", "a.spv b.spv ");
    assert_holds("out/b.spv", sample);
    ck_assert_int_eq(count_matches(run.err.data, "is not a socket"), 1);
    ck_assert_int_eq(count_matches(run.out.data, "\"fallback\": true"), 2);
    shell(0, "SPVCACHE_SOCKET=$PWD/a.spv spvcache get a.spv -o b.spv");
}

/* The broken build's if-conversion dies of this value. */
START_TEST(with_no_daemon_get_runs_no_pass_but_still_names_bad_options)
{
    const char *get =
        "SPVCACHE_SOCKET=$PWD/a.spv $SPVCACHE_BUILD/tests/broken/spvcache get " VARIANTS
        " -o b.spv";
    shell(128 + SIGSEGV, "ulimit -c 0; $SPVCACHE_BUILD/tests/broken/spvcache opt " VARIANTS
                         " -o b.spv --spec 2=0x0DEAD001");
    ck_assert_contains(shell(1, test_format("%s --spec 2=0x0DEAD001", get)).err.data,
                       "is not a socket");
    ck_assert_contains(shell(1, test_format("%s --entry other", get)).err.data, "no entry point");
}

START_TEST(a_frozen_daemon_is_given_up_on)
{
    const char *socket_path = test_temp_path("socket");
    setenv("SPVCACHE_SOCKET", socket_path, 1);
    setenv("SPVCACHE_TIMEOUT_MS", "100", 1);
    pid_t pid = test_spawn(TEST_ARGS("spvcached"), test_temp_path("log"));
    test_await_socket(socket_path);
    test_halt(pid);
    ck_assert_contains(shell(0, "spvcache get a.spv -o b.spv").err.data, "within 100 ms");
    assert_holds("b.spv", sample);
    static const char *const others[] = {"warm a.spv", "stats", "stop", "clear"};
    for (int i = 0; i < TEST_COUNT(others); i++)
        ck_assert_contains(shell(1, test_format("spvcache %s", others[i])).err.data, "100 ms");
    kill(pid, SIGKILL);
    test_wait(pid);
}

/* Opening the pipe for writing waits until `get` is done with the first file. */
START_TEST(a_daemon_killed_during_a_run_is_replaced)
{
    TestRun run = shell(0, "mkfifo late; spvcache get -j1 a.spv late --out-dir out & exec 3>late;"
                           "kill -9 $(spvcache stats | sed -n 's/^pid *//p');"
                           "cat a.spv >&3; exec 3>&-; wait $!");
    ck_assert_str_eq(run.err.data, "");
    assert_holds("out/late", optimized);
}

START_TEST(a_socket_path_may_be_longer_than_an_address)
{
    setenv("SPVCACHE_SOCKET", test_format("%s/%0250d/%0250d/socket", test_temp_dir(), 1, 2), 1);
    TestRun run =
        shell(0, "spvcache run spvcache stats; test -S $SPVCACHE_SOCKET; spvcache stop;"
                 "test ! -e $SPVCACHE_SOCKET; spvcache get a.spv -o b.spv; spvcache stop");
    ck_assert_str_eq(run.err.data, "");
    assert_holds("b.spv", optimized);
    ck_assert_contains(shell(1, "spvcache stats").err.data, "0002/socket\n");
}

#define INSTALL "cp --remove-destination \"$SPVCACHE_BUILD\"/"
#define OTHER_VERSION "another version of the optimizer"

static pid_t start_installed_daemon(const char *const *command)
{
    shell(0, INSTALL "spvcache .; " INSTALL "spvcached .");
    pid_t pid = test_spawn(command, "log");
    test_await_socket(getenv("SPVCACHE_SOCKET"));
    shell(0, "spvcache stats");
    return pid;
}

/* The broken build stands for another release: it makes other bytes of this shader. */
START_TEST(a_daemon_keeps_its_optimizer_when_its_file_is_replaced_or_deleted)
{
    start_installed_daemon(TEST_ARGS("./spvcached"));
    TestRun run =
        shell(0, "cp $SPVCACHE_BUILD/tests/misfires.spv m.spv; spvcache opt m.spv -o old;" INSTALL
                 "tests/broken/spvcache* .; ./spvcache opt m.spv -o new;"
                 "if cmp -s old new; then exit 1; fi; ./spvcache get m.spv -o got; cmp old got");
    ck_assert_int_eq(count_matches(run.err.data, OTHER_VERSION), 1);
    /* Warm-up has no worker yet. */
    run = shell(0, "rm spvcached; spvcache warm a.spv; spvcache get a.spv -o b.spv --json");
    ck_assert_contains(run.out.data, HIT);
    ck_assert_str_eq(run.err.data, "");
    assert_holds("b.spv", optimized);
}

/* The command waits on the pipe with its connection open, while both files are replaced. */
START_TEST(a_daemon_started_on_demand_makes_way_for_an_upgrade_once_idle)
{
    pid_t pid = start_installed_daemon(TEST_ARGS("./spvcached", "--exit-when-idle", "600"));
    shell(0, test_format(
                 "mkfifo late; ./spvcache get -j1 a.spv late --out-dir out & exec 3>late;" INSTALL
                 "tests/broken/spvcache* .; spvcache stats | grep '^pid  *%d$';"
                 "cat a.spv >&3; exec 3>&-; wait $!",
                 pid));
    ck_assert_int_eq(test_wait(pid), 0);
    assert_holds("out/late", optimized);
    ck_assert_str_eq(shell(0, "./spvcache get a.spv -o b.spv").err.data, "");
}

START_TEST(a_replaced_command_still_finds_the_daemon_beside_it)
{
    start_installed_daemon(TEST_ARGS("./spvcached"));
    TestRun run =
        shell(0, "mkfifo late; PATH=/nowhere ./spvcache get -j1 a.spv late --out-dir out &"
                 "exec 3>late; rm spvcache; spvcache stop; cat a.spv >&3; exec 3>&-; wait $!");
    ck_assert_str_eq(run.err.data, "");
    assert_holds("out/late", optimized);
}

/* As a stopping daemon does, the mock removes its socket and answers only what was sent. */
START_TEST(a_last_answer_is_not_taken_for_a_daemon_that_stays)
{
    const char *path = test_temp_path("socket");
    setenv("SPVCACHE_SOCKET", path, 1);
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert(protocol_bind(listener, path) == 0 && listen(listener, 1) == 0);
    pid_t command = test_spawn(TEST_ARGS("spvcache", "clear"), "errors");
    int fd = accept(listener, NULL, NULL);
    uint8_t frame[PROTOCOL_HEADER_SIZE];
    ck_assert_int_eq(recv(fd, frame, sizeof frame, MSG_WAITALL), sizeof frame);
    ck_assert(unlink(path) == 0 && close(listener) == 0);
    protocol_encode_header(frame, &(ProtocolHeader){.type = PROTOCOL_STATISTICS, .id = 1});
    ck_assert(write(fd, frame, sizeof frame) == sizeof frame && close(fd) == 0);
    ck_assert_int_eq(test_wait(command), 0);
    ck_assert_str_eq(test_read_file("errors").data, "");
    ck_assert_str_eq(shell(0, "spvcache stop").err.data, "");
}

/* The command comes at a random moment of the first daemon's short life, or just after it. */
START_TEST(a_command_that_meets_a_leaving_daemon_starts_another)
{
    unsigned seed = test_seed(1) * 1000 + (unsigned)_i;
    pid_t pid = test_spawn(TEST_ARGS("spvcached", "--exit-when-idle", "0.008"), "log");
    usleep((unsigned)rand_r(&seed) % 16000);
    TestRun run = shell(0, _i % 2 ? "spvcache clear; spvcache get a.spv -o b.spv"
                                  : "spvcache get a.spv -o b.spv");
    ck_assert_str_eq(run.err.data, "");
    assert_holds("b.spv", optimized);
    shell(0, "spvcache stop");
    int status = test_wait(pid);
    ck_assert(status == 0 || status == PROTOCOL_EXIT_ALREADY_RUNNING);
}

TCase *daemon_case(void)
{
    TCase *tests = cli_daemon_case("daemon");
    tcase_add_test(tests, get_starts_a_daemon_and_gives_the_bytes_of_opt);
    tcase_add_test(tests, options_and_errors_are_those_of_opt);
    tcase_add_test(tests, warm_fills_the_cache_and_clear_empties_it);
    tcase_add_test(tests, stats_and_stop_start_no_daemon);
    tcase_add_test(tests, a_started_daemon_holds_nothing_of_its_caller);
    tcase_add_test(tests, a_relative_cache_folder_is_the_callers);
    tcase_add_test(tests, many_clients_start_one_daemon);
    tcase_add_test(tests, the_daemon_beside_the_command_comes_before_path);
    tcase_add_test(tests, with_no_daemon_to_be_had_get_gives_originals_and_says_so_once);
    tcase_add_test(tests, with_no_daemon_get_runs_no_pass_but_still_names_bad_options);
    tcase_add_test(tests, a_frozen_daemon_is_given_up_on);
    tcase_add_test(tests, a_daemon_killed_during_a_run_is_replaced);
    tcase_add_test(tests, a_socket_path_may_be_longer_than_an_address);
    tcase_add_test(tests, a_last_answer_is_not_taken_for_a_daemon_that_stays);
    if (SANITIZED) /* such programs are slow to copy and to start */
        return tests;
    tcase_add_test(tests, a_daemon_keeps_its_optimizer_when_its_file_is_replaced_or_deleted);
    tcase_add_test(tests, a_daemon_started_on_demand_makes_way_for_an_upgrade_once_idle);
    tcase_add_test(tests, a_replaced_command_still_finds_the_daemon_beside_it);
    tcase_add_loop_test(tests, a_command_that_meets_a_leaving_daemon_starts_another, 0,
                        test_is_torture() ? 300 : 8);
    return tests;
}
