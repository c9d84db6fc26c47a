#include "bench/support/cost.h"

#include "bench/support/bench.h"
#include "tests/support/support.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOOK_MILLISECONDS = 20 };

/* A process's own peak can be read only while it lives. Returns when it has ended. */
static double watch_peak_kilobytes(pid_t pid)
{
    const char *path = test_format("/proc/%d/status", pid);
    struct pollfd end = {pidfd_open(pid, 0), POLLIN, 0};
    double peak = 0;
    while (end.fd >= 0 && poll(&end, 1, LOOK_MILLISECONDS) == 0) {
        FILE *status = fopen(path, "re");
        for (char line[200]; status && fgets(line, sizeof line, status);)
            if (strncmp(line, "VmHWM:", strlen("VmHWM:")) == 0)
                peak = strtod(line + strlen("VmHWM:"), NULL);
        if (status)
            fclose(status);
    }
    close(end.fd);
    return peak;
}

/* Spawned, since forking a large process would take longer than some commands do. */
Cost cost_of(const char *const *argv)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const char *log = test_temp_path("log");
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);

    pid_t pid = 0;
    int status = 0;
    struct rusage usage;
    double start = bench_now();
    if (posix_spawn(&pid, argv[0], &actions, NULL, (char *const *)argv, environ) != 0)
        bench_fail("cannot start %s", argv[0]);
    posix_spawn_file_actions_destroy(&actions);
    double own_peak = watch_peak_kilobytes(pid);
    if (wait4(pid, &status, 0, &usage) != pid || status != 0)
        bench_fail("spvcache %s failed: %s", argv[1], test_read_file(log).data);
    double seconds = bench_now() - start;
    return (Cost){seconds, (double)usage.ru_maxrss * 1024 / 1e6, own_peak * 1024 / 1e6,
                  test_read_file(log).data};
}
