/* spvcache run: signals and job control work as they do without it. */
#include "tests/cli/run.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Notes its id, then each SIGINT and SIGUSR1. SIGTERM ends it with status 9. */
#define LISTENER                                                                                   \
    "bash -c 'trap \"echo int >>seen\" INT; trap \"echo usr1 >>seen\" USR1; trap \"exit 9\" TERM;" \
    "mkfifo never; echo $$ >pid; while :; do read -t 0.01 <>never; done'"

#define STATE "state() { cut -d' ' -f3 /proc/$1/stat; };"

/* Returns the id of what the script becomes, once the program has noted its own. */
static pid_t launch(const char *script)
{
    pid_t pid = test_spawn(TEST_ARGS("bash", "-c", script), "log");
    shell(0, AWAIT "await 'test -s pid'");
    return pid;
}

START_TEST(mask_and_dispositions_are_inherited)
{
    const char *show = "env --ignore-signal=HUP,CHLD,PIPE --block-signal=USR2 %s "
                       "grep -E '^Sig(Blk|Ign)' /proc/self/status";
    assert_prints(test_format(show, run_mode(_i)), shell(0, test_format(show, "")).out.data);
}

START_TEST(death_by_a_signal_is_passed_on)
{
    pid_t pid = launch(test_format("exec %s sh -c 'echo $$ >pid; exec sleep 60'", run_mode(_i)));
    kill(pid, SIGTERM);
    int status = 0;
    ck_assert_int_eq(waitpid(pid, &status, 0), pid);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
    ck_assert_int_eq(test_contains(test_read_file("log").data, "0 pipelines"), _i == 1);
}

START_TEST(sigkill_leaves_no_program_behind)
{
    pid_t pid = launch("exec spvcache run --report " LISTENER);
    kill(pid, SIGKILL);
    ck_assert_int_eq(test_wait(pid), 128 + SIGKILL);
    shell(0, AWAIT STATE "await '[[ $(state $(<pid)) != [RS] ]]'");
}

START_TEST(each_signal_arrives_once)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    ck_assert(terminal >= 0 && unlockpt(terminal) == 0);
    pid_t pid =
        launch(test_format("exec setsid -c env --default-signal spvcache run --report %s <%s",
                           LISTENER, ptsname(terminal)));
    /* Held back until the program has had the terminal's, so that a second could not merge. */
    kill(pid, SIGSTOP);
    ck_assert_int_eq(write(terminal, "\003", 1), 1);
    shell(0, AWAIT "await 'grep -q int seen'");
    kill(pid, SIGCONT);
    kill(pid, SIGUSR1);
    shell(0, AWAIT "await 'grep -q usr1 seen'");
    kill(pid, SIGTERM);
    ck_assert_int_eq(test_wait(pid), 9);
    ck_assert_str_eq(test_read_file("seen").data, "int\nusr1\n");
}

START_TEST(the_job_stops_and_continues)
{
    shell(0,
          test_format(AWAIT STATE
                      "set -m; env --default-signal %s %s & job=$!; set +m; await 'test -s pid';"
                      "for target in $job -$job; do"
                      "  kill -TSTP -- $target; await '[[ $(state $job)$(state $(<pid)) = TT ]]';"
                      "  kill -CONT -- $target; await '[[ $(state $job)$(state $(<pid)) != *T* ]]';"
                      "done;"
                      "kill -STOP $(<pid); await '[[ $(state $(<pid)) = T ]]'; kill -CONT $(<pid);"
                      "kill $job; wait -f $job || test $? = 9",
                      run_mode(_i), LISTENER));
}

TCase *run_signals_case(void)
{
    TCase *tests = cli_daemon_case("run_signals");
    tcase_add_loop_test(tests, mask_and_dispositions_are_inherited, 0, RUN_MODES);
    tcase_add_loop_test(tests, death_by_a_signal_is_passed_on, 0, RUN_MODES);
    tcase_add_test(tests, sigkill_leaves_no_program_behind);
    tcase_add_test(tests, each_signal_arrives_once);
    tcase_add_loop_test(tests, the_job_stops_and_continues, 0, RUN_MODES);
    return tests;
}
