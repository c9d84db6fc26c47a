/* Runs the daemon and the command as a user would. */
#include "bench/support/bench.h"
#include "bench/warm/warm.h"

#include <signal.h>
#include <stdlib.h>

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

Cost command_cost(const char *const *argv)
{
    Cost cost = cost_of(argv);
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
