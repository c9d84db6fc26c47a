/* spvcache run: the program is a stub that exits, and the game comes later. */
#include "tests/cli/run.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

/*
 * The stub exits with status 7. Its grandchild has a session of its own, no descriptor, and an
 * environment that /proc cannot show. Once the file `go` exists, it starts the game and exits too.
 */
static void write_stub(void)
{
    test_write_text(
        "stub.py",
        "import ctypes, os, subprocess, time\n"
        "if os.fork(): os._exit(7)\n"
        "os.setsid()\n"
        "if os.fork(): os._exit(0)\n"
        "os.closerange(0, 1024)\n"
        "start, end = map(int, open('/proc/self/stat').read().split()[49:51])\n"
        "ctypes.memset(start, 0, end - start)\n"
        "open('waiting', 'w').close()\n"
        "while os.path.exists('waiting') and not os.path.exists('go'): time.sleep(0.01)\n"
        "subprocess.Popen(['bash', '-e', 'game'], env=dict(os.environ))\n");
    write_counts("counts", 5);
    test_write_text("game", "spvcache get a.spv -o b.spv; " COUNT("counts"));
}

static void await_watcher_to_record(void)
{
    shell(0, AWAIT "await 'ls $XDG_STATE_HOME/spvcache/game-*'");
}

START_TEST(the_daemon_stays_for_the_game_and_the_game_is_counted)
{
    write_stub();
    pid_t daemon = start_skipping_daemon();
    const char *script = test_format("exec %s python3 stub.py", run_mode(_i));
    pid_t launcher = test_spawn(TEST_ARGS("bash", "-c", script), "report");
    if (_i == 0)
        ck_assert_int_eq(test_wait(launcher), 7);
    shell(0, AWAIT "await 'test -e waiting'; sleep 1.5"); /* the watcher looks every second */
    test_skip_time(daemon, 60);
    ck_assert_contains(shell(0, "spvcache last --json").out.data, "\"running\": true");
    ck_assert_int_eq(statistic("pid"), daemon);

    test_write_text("go", "");
    if (_i == 1) {
        ck_assert_int_eq(test_wait(launcher), 7);
        ck_assert_contains(test_read_file("report").data, "spvcache: 5 pipelines");
    }
    await_watcher_to_record();
    assert_holds("b.spv", optimized);
    ck_assert_contains(shell(0, "spvcache last stub.py --json").out.data,
                       "\"running\": false, \"pipelines\": 5,");
    ck_assert_int_eq(test_skip_until_exit(daemon), 0); /* nothing holds it any longer */
}

/* As Steam's reaper does. A process that stayed would make the test time out. */
START_TEST(a_subreaper_sees_the_game_end)
{
    write_stub();
    ck_assert_int_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    test_write_text("game", "sleep 1.5; spvcache stats --json >stats; " COUNT("counts"));
    shell(7, test_format("touch go; %s python3 stub.py", run_mode(_i)));
    while (wait(NULL) > 0)
        continue;
    ck_assert_int_eq(errno, ECHILD);
    ck_assert_int_gt(number_in_json(test_read_file("stats").data, "pid"), 0);
    ck_assert_int_eq(number_in_json(shell(0, "spvcache last --json").out.data, "pipelines"), 5);
    shell(1, "spvcache stats");
}

/* One is known by its name from the start, and the other only once it is being watched. */
START_TEST(wines_services_and_daemons_do_not_prolong_a_launch)
{
    test_write_text("stub", "./wineserver 60 & echo $! >left\n"
                            "(sleep 0.3; exec ./services.exe 60) & echo $! >>left\n"
                            "spvcached --socket $PWD/own --cache-dir $PWD/c & echo $! >>left\n");
    shell(0, "cp /bin/sleep wineserver; cp /bin/sleep services.exe;"
             "spvcache run --report sh stub &>log");
    await_watcher_to_record();
    shell(0, "for pid in $(<left); do kill $pid; done");
}

START_TEST(a_signal_ends_the_wait_for_the_game)
{
    test_write_text("stub", "sleep 60 & echo $! >left; exit 7");
    pid_t launcher = test_spawn(TEST_ARGS("spvcache", "run", "--json", "sh", "stub"), "report");
    shell(0, test_format(AWAIT "await 'ls -l /proc/%d/fd | grep signalfd'", launcher));
    kill(launcher, SIGTERM);
    ck_assert_int_eq(test_wait(launcher), 7);
    ck_assert_contains(test_read_file("report").data, "\"pipelines\": 0");
    ck_assert_contains(shell(0, "spvcache last stub").out.data, "still running");
    shell(0, "kill $(<left)");
    await_watcher_to_record();
}

TCase *run_stubs_case(void)
{
    TCase *tests = cli_daemon_case("run_stubs");
    tcase_add_loop_test(tests, the_daemon_stays_for_the_game_and_the_game_is_counted, 0, RUN_MODES);
    tcase_add_loop_test(tests, a_subreaper_sees_the_game_end, 0, RUN_MODES);
    tcase_add_test(tests, wines_services_and_daemons_do_not_prolong_a_launch);
    tcase_add_test(tests, a_signal_ends_the_wait_for_the_game);
    return tests;
}
