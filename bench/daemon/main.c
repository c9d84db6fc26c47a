/* Starts a daemon of its own and measures it. Check's runner gives it a scratch folder. */
#include "bench/daemon/measures.h"
#include "bench/support/bench.h"
#include "bench/support/placement.h"
#include "bench/support/servers.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SMALL, MEDIUM, LARGE, SIZE_COUNT };
enum { TIMEOUT_SECONDS = 600 };

/* The daemon's loop is its first thread. Its writer and the workers that it has stay free. */
static void pin(pid_t daemon)
{
    place(0, PLACE_CLIENT);
    place(daemon, PLACE_SERVER);
}

/* Every thread, since libuv's pool may have started meanwhile and inherited the loop's place. */
static void unpin(pid_t daemon)
{
    place(0, PLACE_ANYWHERE);
    glob_t threads;
    ck_assert_int_eq(glob(test_format("/proc/%d/task/*", daemon), 0, NULL, &threads), 0);
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        place((pid_t)strtol(basename(threads.gl_pathv[i]), NULL, 10), PLACE_ANYWHERE);
    }
    globfree(&threads);
}

START_TEST(measure_daemon)
{
    const char *memcached = memcached_start();
    const char *daemon = test_temp_path("socket");
    unsetenv("SPVCACHE_BACKGROUND_SHARE"); /* warm-up makes way as it does for users */
    pid_t pid = test_start_daemon(daemon, NULL);

    int fd = wire_connect(daemon);
    const Workload *workloads[SIZE_COUNT];
    workloads[SMALL] = workload_create("2.5 KB", 2500, fd);
    workloads[MEDIUM] = workload_create("30 KB", 30000, fd);
    workloads[LARGE] = workload_create("500 KB", 500000, fd);
    close(fd);
    sleep(1); /* hits are to come from the file, not from the writer's queue */

    bench_print_header("The daemon over a Unix socket; medians, on 8 connections for rates");
    pin(pid);
    for (int size = SMALL; size < SIZE_COUNT; size++) {
        measure_hits(daemon, workloads[size], 1);
        measure_hits(daemon, workloads[size], WORKLOAD_MODULES);
    }
    unpin(pid);
    measure_throughput(daemon, memcached, workloads[SMALL]);
    measure_throughput(daemon, memcached, workloads[MEDIUM]);
    pin(pid);
    for (int size = SMALL; size < SIZE_COUNT; size++) {
        measure_misses(daemon, workloads[size]);
    }
    unpin(pid);
    measure_hits_during_warm_up(daemon, workloads[SMALL], workloads[MEDIUM]);
    measure_idle_memory(pid);

    test_stop(pid);
}
END_TEST

int main(void)
{
    TCase *measures = tcase_create("daemon");
    tcase_set_timeout(measures, TIMEOUT_SECONDS);
    tcase_add_test(measures, measure_daemon);
    return test_main("daemon benchmark", TEST_CASES(measures));
}
