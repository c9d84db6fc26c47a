/* spvcache run: the daemon that it keeps up, and the way to it from a container. */
#include "tests/cli/run.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#define DAEMON_ID "daemon() { spvcache stats | awk '$1 == \"pid\" { print $2 }'; };"

/* Runs a script as root of a private, empty /run. */
#define PRIVATE_RUN "unshare --map-root-user --mount bash -ec 'mount -t tmpfs none /run;"

pid_t start_skipping_daemon(void)
{
    pid_t pid = test_spawn(TEST_ARGS(test_built(SKIPPING_DAEMON), "--exit-when-idle", "60"), "log");
    test_await_socket(getenv("SPVCACHE_SOCKET"));
    ck_assert_int_eq(statistic("pid"), pid);
    return pid;
}

START_TEST(an_idle_daemon_stays_until_the_program_exits)
{
    pid_t pid = start_skipping_daemon();
    test_write_text("game", AWAIT DAEMON_ID "touch started; await 'test -e go'; daemon >id");
    pid_t game = test_spawn(TEST_ARGS("spvcache", "run", "bash", "game"), "output");
    shell(0, AWAIT "await 'test -e started'");
    test_skip_time(pid, 60);
    test_write_text("go", "");
    ck_assert_int_eq(test_wait(game), 0);
    ck_assert_str_eq(test_read_file("id").data, test_format("%d\n", pid));
    /* Nothing holds it any longer, and nothing starts another. */
    shell(0, "spvcache stop; sleep 0.3; ! spvcache stats");
    ck_assert_int_eq(test_wait(pid), 0);
}

START_TEST(a_daemon_that_ends_is_replaced)
{
    test_write_text("game",
                    AWAIT DAEMON_ID "first=$(daemon); kill -KILL $first;"
                                    "await 'second=$(daemon)'; spvcache stop;"
                                    "await 'third=$(daemon)';"
                                    "printf '%s\\n' $first $second $third | sort -u | wc -l");
    assert_prints("spvcache run bash -e -o pipefail game", "3\n");
}

START_TEST(a_frozen_daemon_costs_a_warning)
{
    pid_t pid = start_skipping_daemon();
    test_halt(pid);
    TestRun run = shell(0, "spvcache run echo launched");
    kill(pid, SIGCONT);
    ck_assert_str_eq(run.out.data, "launched\n");
    ck_assert_contains(run.err.data, "warning: the daemon did not answer");
}

START_TEST(a_daemon_that_cannot_start_costs_a_warning)
{
    shell(0, "mkdir bin; cp $SPVCACHE_BUILD/spvcache bin");
    test_write_text("bin/spvcached",
                    "#!/bin/sh\n[ \"$LD_LIBRARY_PATH\" = /needed ] && exec spvcached \"$@\"\n"
                    "echo missing library >&2; exit 127\n");
    TestRun run = shell(0, "chmod +x bin/spvcached; bin/spvcache run echo launched");
    ck_assert_str_eq(run.out.data, "launched\n");
    ck_assert_contains(run.err.data, "warning: the daemon did not start: missing library");
    shell(0, "LD_LIBRARY_PATH=/needed bin/spvcache run spvcache stats");
}

START_TEST(the_daemon_has_nothing_of_the_game)
{
    /* `cat` would wait for as long as anything had the pipe. */
    assert_prints("export SPVCACHE_MAX_SIZE=4G; unset SPVCACHE_{BACKGROUND_SHARE,TIMEOUT_MS};"
                  "SteamAppId=7 LD_LIBRARY_PATH=/runtime spvcache run LD_PRELOAD=libm.so.6 "
                  "printenv SteamAppId LD_LIBRARY_PATH LD_PRELOAD 2>/dev/null 7>&1 | cat",
                  "7\n/runtime\nlibm.so.6\n");
    assert_prints(DAEMON_ID "cut -z -d= -f1 /proc/$(daemon)/environ | LC_ALL=C sort -z | xargs -0",
                  "HOME PATH SPVCACHE_DIR SPVCACHE_MAX_SIZE SPVCACHE_SOCKET XDG_CACHE_HOME "
                  "XDG_CONFIG_HOME XDG_STATE_HOME\n");
    ck_assert_int_eq(statistic("max_bytes"), 4L << 30);
}

START_TEST(a_subreaper_is_not_kept_waiting)
{
    ck_assert_int_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    test_write_text("game", DAEMON_ID "xargs -0 </proc/$(daemon)/cmdline");
    shell(0, "spvcache run bash game | grep -e '-idle 1$'; spvcache stop");
    int adopted = 0;
    while (wait(NULL) > 0)
        adopted++;
    ck_assert_int_eq(errno, ECHILD);
    ck_assert_int_ge(adopted, 1);
}

START_TEST(under_init_the_daemon_stays_for_the_next_launch)
{
    test_write_text("script", DAEMON_ID "spvcache run true; xargs -0 </proc/$(daemon)/cmdline;"
                                        "spvcache stop");
    ck_assert_contains(shell(0, "unshare -r --pid --fork --mount-proc bash -e script").out.data,
                       "--exit-when-idle 600\n");
}

START_TEST(the_socket_is_reachable_in_a_container)
{
    /* Like pressure-vessel: a private /run and runtime folder, and mounts for what is listed. */
    test_write_text("container", "mkdir host; mount --rbind /run host; mount -t tmpfs none /run\n"
                                 "IFS=:; for folder in $PRESSURE_VESSEL_FILESYSTEMS_RW; do\n"
                                 "  [[ $folder = /run/* ]] || continue\n"
                                 "  mkdir -p $folder; mount --bind host${folder#/run} $folder\n"
                                 "done; test ! -e /run/user/private\n"
                                 "XDG_RUNTIME_DIR=/run/other spvcache stats >/dev/null\n"
                                 "echo $SPVCACHE_SOCKET; test -w $SPVCACHE_TALLY; spvcache stop\n");
    assert_prints(PRIVATE_RUN "mkdir -p /run/user/private; unset SPVCACHE_SOCKET;"
                              "XDG_RUNTIME_DIR=/run/user spvcache run --report "
                              "unshare --mount bash -e container'",
                  "/run/user/spvcache/socket\n");
}

START_TEST(the_systems_daemon_is_used_if_the_user_has_none)
{
    test_write_text("script", AWAIT "unset SPVCACHE_SOCKET SPVCACHE_DIR;"
                                    "spvcached --socket /run/spvcache/socket --cache-dir cache &"
                                    "trap 'kill $!; wait' EXIT; await 'spvcache stats >/dev/null';"
                                    "spvcache run printenv SPVCACHE_SOCKET");
    assert_prints(PRIVATE_RUN "bash -e script'", "/run/spvcache/socket\n");
}

TCase *run_daemon_case(void)
{
    TCase *tests = cli_daemon_case("run_daemon");
    tcase_add_test(tests, an_idle_daemon_stays_until_the_program_exits);
    tcase_add_test(tests, a_daemon_that_ends_is_replaced);
    tcase_add_test(tests, a_frozen_daemon_costs_a_warning);
    tcase_add_test(tests, a_daemon_that_cannot_start_costs_a_warning);
    tcase_add_test(tests, the_daemon_has_nothing_of_the_game);
    tcase_add_test(tests, a_subreaper_is_not_kept_waiting);
    tcase_add_test(tests, under_init_the_daemon_stays_for_the_next_launch);
    tcase_add_test(tests, the_socket_is_reachable_in_a_container);
    tcase_add_test(tests, the_systems_daemon_is_used_if_the_user_has_none);
    return tests;
}
