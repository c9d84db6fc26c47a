/* Most tests run twice: with child_spawn, and with child_fork followed by exec. */
#include "base/child.h"
#include "tests/base/cases.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t start_shell(bool forks, const char *script, const ChildOptions *options)
{
    char *arguments[] = {"bash", "-c", (char *)script, NULL};
    pid_t pid = forks ? child_fork(options) : child_spawn(arguments, options);
    if (pid == 0) {
        execvp(arguments[0], arguments);
        _exit(127);
    }
    ck_assert_int_gt(pid, 0);
    return pid;
}

static const char *last_line_of(bool forks, const char *script, ChildOptions options)
{
    options.output = memfd_create("output", MFD_CLOEXEC);
    ck_assert_int_eq(child_wait(start_shell(forks, script, &options)), 0);
    return test_format("%s", child_last_line(options.output).text);
}

START_TEST(status_survives_an_ignored_sigchld)
{
    signal(SIGCHLD, SIG_IGN);
    int status = child_wait(start_shell(_i, "exit 3", &(ChildOptions){0}));
    ck_assert_int_eq(child_exit_code(status), 3);
    ck_assert_str_eq(child_describe(status).text, "exited with status 3");
}
END_TEST

START_TEST(signals_start_at_their_defaults)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    signal(SIGUSR1, SIG_IGN);
    int status = child_wait(start_shell(_i, "kill -USR1 $$", &(ChildOptions){0}));
    ck_assert_int_eq(child_exit_code(status), CHILD_SIGNALLED + SIGUSR1);
    ck_assert_contains(child_describe(status).text, test_format("died of signal %d (", SIGUSR1));
}
END_TEST

START_TEST(files_are_as_asked)
{
    ck_assert_int_eq(dup2(STDERR_FILENO, 9), 9);
    const char *script =
        "echo first; echo $(readlink /proc/$$/fd/{0,2,3}) $(ls /proc/$$/fd | grep -x 9)";
    ChildOptions options = {.input = CHILD_NO_FILE,
                            .errors = CHILD_NO_FILE,
                            .channel = open("/dev/zero", O_RDONLY | O_CLOEXEC)};
    ck_assert_str_eq(last_line_of(_i, script, options), "/dev/null /dev/null /dev/zero 9");
    options.close_other_files = true;
    ck_assert_str_eq(last_line_of(_i, script, options), "/dev/null /dev/null /dev/zero");
}
END_TEST

START_TEST(group_and_session_are_as_asked)
{
    const char *script = "read -a stat </proc/$$/stat; echo $((stat[4] == $$)) $((stat[5] == $$))";
    ck_assert_str_eq(last_line_of(_i, script, (ChildOptions){0}), "0 0");
    ck_assert_str_eq(last_line_of(_i, script, (ChildOptions){.new_group = true}), "1 0");
    ck_assert_str_eq(last_line_of(_i, script, (ChildOptions){.new_session = true}), "1 1");
}
END_TEST

START_TEST(spawn_changes_folder_and_names_its_failure)
{
    ck_assert_str_eq(last_line_of(false, "pwd", (ChildOptions){.folder = "/"}), "/");
    ck_assert_str_eq(last_line_of(false, "true", (ChildOptions){0}), "");
    ck_assert_int_eq(child_spawn((char *[]){"spvcache-no-such-program", NULL}, &(ChildOptions){0}),
                     -1);
    ck_assert_int_eq(errno, ENOENT);
    ck_assert_int_eq(child_wait(-1), -1);
}
END_TEST

START_TEST(an_ended_child_is_kept_for_the_wait)
{
    pid_t pid = start_shell(false, "exec sleep 100", &(ChildOptions){0});
    ck_assert(!child_has_ended(pid, NULL));
    kill(pid, SIGKILL);
    waitid(P_PID, (id_t)pid, &(siginfo_t){0}, WEXITED | WNOWAIT);
    int status = 0;
    ck_assert(child_has_ended(pid, &status));
    ck_assert_int_eq(child_exit_code(status), CHILD_SIGNALLED + SIGKILL);
    ck_assert_int_eq(child_wait(pid), status);
}
END_TEST

START_TEST(a_fork_dies_with_its_parent)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (child_fork(&(ChildOptions){0}) == 0) {
        if (child_fork(&(ChildOptions){0}) == 0)
            pause();
        _exit(0);
    }
    int statuses[2];
    ck_assert(wait(&statuses[0]) > 0 && wait(&statuses[1]) > 0);
    ck_assert_int_eq(child_exit_code(statuses[0]) + child_exit_code(statuses[1]),
                     CHILD_SIGNALLED + SIGKILL);
}
END_TEST

START_TEST(a_fork_has_its_limit_of_processor_time)
{
    ck_assert_str_eq(last_line_of(true, "ulimit -S -t", (ChildOptions){.cpu_seconds = 7}), "7");
}
END_TEST

TCase *child_case(void)
{
    TCase *tcase = test_case("child");
    tcase_add_loop_test(tcase, status_survives_an_ignored_sigchld, 0, 2);
    tcase_add_loop_test(tcase, signals_start_at_their_defaults, 0, 2);
    tcase_add_loop_test(tcase, files_are_as_asked, 0, 2);
    tcase_add_loop_test(tcase, group_and_session_are_as_asked, 0, 2);
    tcase_add_test(tcase, spawn_changes_folder_and_names_its_failure);
    tcase_add_test(tcase, an_ended_child_is_kept_for_the_wait);
    tcase_add_test(tcase, a_fork_dies_with_its_parent);
    tcase_add_test(tcase, a_fork_has_its_limit_of_processor_time);
    return tcase;
}
