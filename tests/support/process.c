/* Running other programs, without a shell. */
#include "tests/support/support.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_NOT_RUN = 127, STATUS_SIGNALLED = 128 };
enum { ATTEMPTS = 20000, PAUSE_MICROSECONDS = 5000 };

static const char *find_on_path(const char *name)
{
    const char *path = getenv("PATH");
    char *rest = test_format("%s", path ? path : "");
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        const char *program = test_format("%s/%s", folder, name);
        if (access(program, X_OK) == 0)
            return program;
    }
    return name;
}

const char *test_require_tool(const char *name)
{
    const char *program = strchr(name, '/') ? name : find_on_path(name);
    ck_assert_msg(strchr(program, '/') && access(program, X_OK) == 0,
                  "this test needs %s; ./setup check installs every tool", name);
    return program;
}

static void redirect(int fd, const char *path, int flags)
{
    if (!path)
        return;
    int opened = open(path, flags, 0600);
    if (opened < 0 || dup2(opened, fd) < 0) {
        perror(path);
        _exit(STATUS_NOT_RUN);
    }
    if (opened != fd)
        close(opened);
}

static _Noreturn void become(const char *const *argv, const char *in, const char *out,
                             const char *err)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    redirect(STDIN_FILENO, in, O_RDONLY);
    redirect(STDOUT_FILENO, out, O_WRONLY | O_CREAT | O_APPEND);
    redirect(STDERR_FILENO, err, O_WRONLY | O_CREAT | O_APPEND);
    execvp(argv[0], (char *const *)argv);
    perror(argv[0]);
    _exit(STATUS_NOT_RUN);
}

/* fork would copy the page tables of ASan's shadow, and posix_spawn cannot set a death signal. */
static pid_t start(const char *const *argv, const char *in, const char *out, const char *err)
{
    test_require_tool(argv[0]);
    pid_t pid = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
    if (pid == 0)
        become(argv, in, out, err); /* NOLINT(clang-analyzer-unix.Vfork) */
    ck_assert_msg(pid > 0, "cannot start %s: %s", argv[0], strerror(errno));
    return pid;
}

pid_t test_spawn(const char *const *argv, const char *log_path)
{
    return start(argv, "/dev/null", log_path, log_path);
}

int test_wait(pid_t pid)
{
    int status;
    while (waitpid(pid, &status, 0) < 0)
        ck_assert_int_eq(errno, EINTR);
    return WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_SIGNALLED + WTERMSIG(status);
}

void test_stop(pid_t pid)
{
    ck_assert_int_eq(kill(pid, SIGTERM), 0);
    ck_assert_int_eq(test_wait(pid), 0);
}

void test_halt(pid_t pid)
{
    ck_assert_int_eq(kill(pid, SIGSTOP), 0);
    ck_assert_int_eq(waitpid(pid, NULL, WUNTRACED), pid);
}

void test_await_socket(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    ck_assert_uint_lt(strlen(path), sizeof address.sun_path);
    memcpy(address.sun_path, path, strlen(path));
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
        ck_assert_int_ge(fd, 0);
        bool listening = connect(fd, (struct sockaddr *)&address, sizeof address) == 0;
        close(fd);
        if (listening)
            return;
        usleep(PAUSE_MICROSECONDS);
    }
    ck_abort_msg("nothing listens on %s", path);
}

pid_t test_start_daemon(const char *socket_path, const char *log_path)
{
    const char *program = test_built("spvcached");
    pid_t pid = test_spawn(
        TEST_ARGS(program, "--socket", socket_path, "--cache-dir", test_temp_dir()), log_path);
    test_await_socket(socket_path);
    return pid;
}

/* False if it has ended. */
static bool skip_one_step(pid_t daemon)
{
    siginfo_t change = {0};
    ck_assert_int_eq(kill(daemon, SIGUSR1), 0);
    ck_assert_int_eq(waitid(P_PID, (id_t)daemon, &change, WSTOPPED | WEXITED | WNOWAIT), 0);
    kill(daemon, SIGCONT);
    return change.si_code == CLD_STOPPED;
}

void test_skip_time(pid_t daemon, int seconds)
{
    for (; seconds > 0; seconds -= TEST_SKIP_STEP_SECONDS)
        ck_assert_msg(skip_one_step(daemon), "the daemon has ended");
}

int test_skip_until_exit(pid_t daemon)
{
    for (int attempt = 0; skip_one_step(daemon); attempt++) {
        ck_assert_msg(attempt < ATTEMPTS, "the daemon does not exit");
        usleep(PAUSE_MICROSECONDS);
    }
    return test_wait(daemon);
}

TestRun test_run_with_input(const char *const *argv, const void *input, size_t size)
{
    const char *folder = test_temp_dir();
    const char *in = test_format("%s/in", folder);
    const char *out = test_format("%s/out", folder);
    const char *err = test_format("%s/err", folder);
    test_write_file(in, input, size);
    int status = test_wait(start(argv, in, out, err));
    return (TestRun){status, test_read_file(out), test_read_file(err)};
}

TestRun test_run(const char *const *argv)
{
    return test_run_with_input(argv, "", 0);
}

TestRun test_run_ok(const char *const *argv)
{
    TestRun run = test_run(argv);
    ck_assert_msg(run.status == 0, "%s ended with status %d:\n%.2000s%.2000s", argv[0], run.status,
                  run.out.data, run.err.data);
    return run;
}

void test_prepare_for_radv(void)
{
    /* In Mesa's default cache a miss is slow, so the layer would judge pipelines by their time. */
    setenv("MESA_DISK_CACHE_MULTI_FILE", "1", 1);
    /* The drivers leak, and the shim is loaded before the runtime. */
    setenv("ASAN_OPTIONS", "detect_leaks=0:verify_asan_link_order=0", 1);
    /* In a sanitized program the shim ignores AMDGPU_GPU_ID, and its default has no ray tracing. */
    if (TEST_SANITIZED)
        setenv("RADV_PERFTEST", "emulate_rt", 1);
}
