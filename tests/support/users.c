/* A second user for tests that anybody may run. */
#include "tests/support/support.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Outside the namespace nobody could remove what other users own. */
static void remove_files(void)
{
    test_wait(test_spawn(TEST_ARGS("rm", "-rf", getenv("TMPDIR")), NULL));
}

void test_become_root(void)
{
    if (geteuid() == 0)
        return;
    const char *log = test_temp_path("log");
    pid_t holder = test_spawn(
        TEST_ARGS("unshare", "--map-auto", "--map-root-user", "sh", "-c", "kill -STOP $$"), log);
    int status = 0;
    ck_assert_int_eq(waitpid(holder, &status, WUNTRACED), holder);
    ck_assert_msg(
        WIFSTOPPED(status),
        "this test needs root, or newuidmap and a range in /etc/subuid and /etc/subgid: %s",
        test_read_file(log).data);
    int space = open(test_format("/proc/%d/ns/user", holder), O_RDONLY | O_CLOEXEC);
    ck_assert_msg(setns(space, CLONE_NEWUSER) == 0, "cannot become root: %s", strerror(errno));
    close(space);
    kill(holder, SIGKILL);
    test_wait(holder);
    setenv("TMPDIR", test_temp_dir(), 1);
    atexit(remove_files);
}
