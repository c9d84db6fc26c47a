/* Starts and stops daemons, and finds their workers. */
#include "tests/support/daemon/harness.h"

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>

enum { MAX_ARGUMENTS = 16, PRIVATE_SEEDS = 1 << 30 };

Daemon daemon_prepare(void)
{
    setenv("SPVCACHE_CONFIG", "/dev/null", 0); /* or --system would read the file in /etc */
    const char *folder = test_temp_dir();
    return (Daemon){.program = test_built("spvcached"),
                    .folder = folder,
                    .socket = test_format("%s/run/socket", folder),
                    .cache = test_format("%s/cache", folder),
                    .log = test_format("%s/log", folder)};
}

const char *const *daemon_command(const Daemon *daemon, const char *const *flags)
{
    const char *start[] = {daemon->program, "--socket", daemon->socket, "--cache-dir",
                           daemon->cache};
    const char **command = memcpy(test_alloc(MAX_ARGUMENTS * sizeof *command), start, sizeof start);
    for (int i = 0; flags && flags[i]; i++) {
        command[TEST_COUNT(start) + i] = flags[i];
    }
    return command;
}

/* -1 while nobody listens, or the socket is still that of a daemon that was killed. */
static int connect_to(const Daemon *daemon)
{
    int fd = client_try_connect(daemon->socket);
    struct ucred peer = {0};
    socklen_t size = sizeof peer;
    if (fd >= 0 &&
        (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) || peer.pid != daemon->pid)) {
        close(fd);
        return -1;
    }
    return fd;
}

void daemon_launch(Daemon *daemon, const char *const *flags)
{
    daemon->pid = test_spawn(daemon_command(daemon, flags), daemon->log);
    wait_until((daemon->fd = connect_to(daemon)) >= 0);
    ck_assert_uint_eq(client_stat(daemon->fd, "pid"), daemon->pid);
}

Daemon daemon_start(const char *const *flags)
{
    Daemon daemon = daemon_prepare();
    daemon_launch(&daemon, flags);
    return daemon;
}

Daemon daemon_start_skipping(const char *const *flags)
{
    Daemon daemon = daemon_prepare();
    daemon.program = test_built(SKIPPING_DAEMON);
    daemon_launch(&daemon, flags);
    return daemon;
}

Daemon daemon_start_with_few_descriptors(const char *const *flags)
{
    Daemon daemon = daemon_prepare();
    const char *command[2 + MAX_ARGUMENTS] = {"prlimit",
                                              test_format("--nofile=%d", FEW_DESCRIPTORS)};
    memcpy(command + 2, daemon_command(&daemon, flags), MAX_ARGUMENTS * sizeof *command);
    test_require_tool(command[0]);
    daemon.pid = test_spawn(command, daemon.log);
    daemon.fd = client_connect(daemon.socket);
    return daemon;
}

size_t daemon_descriptors(const Daemon *daemon)
{
    glob_t found;
    ck_assert_int_eq(glob(test_format("/proc/%d/fd/*", daemon->pid), GLOB_NOSORT, NULL, &found), 0);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

size_t daemon_memory(const Daemon *daemon, const char *field)
{
    TestRun run =
        test_run_ok(TEST_ARGS("grep", field, test_format("/proc/%d/status", daemon->pid)));
    return strtoul(run.out.data + strlen(field), NULL, 10) << 10;
}

void daemon_stop(const Daemon *daemon)
{
    kill(daemon->pid, SIGTERM);
    int status = test_wait(daemon->pid);
    ck_assert_msg(status == 0, "status %d: %.4000s", status, test_read_file(daemon->log).data);
}

/* False if the process is gone. */
static bool read_process(const char *stat_path, char *state, pid_t *parent)
{
    char line[256] = "";
    FILE *file = fopen(stat_path, "re");
    if (file) {
        const char *name_end = fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
        fclose(file);
        if (name_end) {
            *state = name_end[2];
            *parent = (pid_t)strtol(name_end + 3, NULL, 10);
            return true;
        }
    }
    return false;
}

Workers daemon_workers(const Daemon *daemon)
{
    Workers workers = {0};
    glob_t found;
    ck_assert_int_eq(glob("/proc/[0-9]*/stat", GLOB_NOSORT, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc && workers.count < MAX_TEST_WORKERS; i++) {
        char state;
        pid_t parent;
        if (read_process(found.gl_pathv[i], &state, &parent) && parent == daemon->pid &&
            state != 'Z') {
            workers.pids[workers.count++] =
                (pid_t)strtol(found.gl_pathv[i] + strlen("/proc/"), NULL, 10);
        }
    }
    globfree(&found);
    return workers;
}

static bool is_halted(pid_t pid)
{
    char state;
    pid_t parent;
    return read_process(test_format("/proc/%d/stat", pid), &state, &parent) && state == 'T';
}

pid_t daemon_halt_new_worker(const Daemon *daemon, ProtocolPriority priority)
{
    static uint32_t seed = PRIVATE_SEEDS;
    ProtocolRequest request = request_for(seed++);
    request.priority = priority;
    ask_and_assert(daemon->fd, request, MISS);
    Workers workers = daemon_workers(daemon);
    int index = 0;
    while (index < workers.count && is_halted(workers.pids[index])) {
        index++;
    }
    ck_assert_int_lt(index, workers.count);
    pid_t worker = workers.pids[index];
    kill(worker, SIGSTOP);
    wait_until(is_halted(worker));
    return worker;
}

void daemon_crash_worker(pid_t worker)
{
    siginfo_t info = {.si_signo = SIGABRT, .si_code = SI_QUEUE};
    info.si_pid = worker;
    ck_assert_int_eq(syscall(SYS_rt_sigqueueinfo, worker, SIGABRT, &info), 0);
    kill(worker, SIGCONT);
}

TestRun daemon_run_cli(const Daemon *daemon, int status, const char *const *argv)
{
    setenv("SPVCACHE_SOCKET", daemon->socket, 1);
    TestRun run = test_run(argv);
    ck_assert_msg(run.status == status, "status %d: %.2000s", run.status, run.err.data);
    return run;
}
