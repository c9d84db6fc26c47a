/* Runs the daemon and the command as a user would. */
#include "bench/support/bench.h"
#include "bench/warm/warm.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

void daemon_start_afresh(void)
{
    static pid_t running;
    if (running != 0) {
        kill(running, SIGTERM);
        test_wait(running);
        test_run_ok(TEST_ARGS("rm", "-r", getenv("SPVCACHE_DIR")));
    }
    running =
        test_spawn(TEST_ARGS(test_built("spvcached"), "--max-size", "16G"), test_temp_path("log"));
    test_await_socket(getenv("SPVCACHE_SOCKET"));
}

/* Spawned, since forking a process of this size would take longer than a second run does. */
Cost command_cost(const char *const *argv)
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
    if (posix_spawn(&pid, argv[0], &actions, NULL, (char *const *)argv, environ) != 0 ||
        wait4(pid, &status, 0, &usage) != pid || status != 0)
        bench_fail("spvcache %s failed: %s", argv[1], test_read_file(log).data);
    Cost cost = {bench_now() - start, (double)usage.ru_maxrss * 1024 / 1e6};
    posix_spawn_file_actions_destroy(&actions);

    const char *stats = test_run_ok(TEST_ARGS(argv[0], "stats", "--json")).out.data;
    if (!test_contains(stats, "\"fallbacks\": 0,"))
        bench_fail("the optimizer fell back: %s", stats);
    return cost;
}

/* With an option every module goes through all the passes, as it does for the peer. */
Cost warm_cost(const char *path)
{
    return command_cost(TEST_ARGS(test_built("spvcache"), "warm", "--keep-debug", path));
}
