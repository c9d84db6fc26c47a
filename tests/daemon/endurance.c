/* A long seeded mix of requests leaves the daemon's memory and descriptors where they were. */
#include "tests/daemon/mix.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

/* The daemon is measured after each stage. The first ones fill the cache and the lists. */
enum { STAGES = 10, WARM_UP_STAGES = 2 };

typedef struct Usage {
    size_t memory;
    size_t worker_memory;
    size_t descriptors;
} Usage;

static long count_requests(void)
{
    if (!test_is_torture()) {
        return MEMORY_IS_MEASURABLE ? 60000 : 4000;
    }
    const char *asked = getenv("REQUESTS");
    return asked ? strtol(asked, NULL, 10) : 10000000;
}

static bool is_short_round(void)
{
    return count_requests() < 1000000;
}

/* An idle daemon saves its totals, and gives back the room of its largest batches. */
static void let_idle(const Daemon *daemon, size_t descriptors)
{
    test_skip_time(daemon->pid, TEST_SKIP_STEP_SECONDS);
    client_stat(daemon->fd, "pid"); /* which it reads only after its timers */
    wait_until(daemon_descriptors(daemon) <= descriptors);
}

static Usage measure(const Daemon *daemon, const Daemon *worker)
{
    wait_until(client_stat(daemon->fd, "connections") == 1 && client_stat(daemon->fd, "jobs") == 0);
    client_command(daemon->fd, PROTOCOL_FLUSH);
    size_t descriptors = daemon_descriptors(daemon);
    /* In a short round it is chance when the first save and the largest batches come. */
    if (is_short_round()) {
        let_idle(daemon, descriptors);
        let_idle(daemon, descriptors); /* for the room that the save took */
    }
    return (Usage){daemon_memory(daemon, "RssAnon:"), daemon_memory(worker, "RssAnon:"),
                   descriptors};
}

static void assert_flat(const Daemon *daemon, Usage now, Usage warm)
{
    wait_until(daemon_descriptors(daemon) == warm.descriptors);
    if (MEMORY_IS_MEASURABLE) {
        size_t allowed = (size_t)(is_short_round() ? 1536 : 512) << 10;
        ck_assert_uint_le(now.memory, warm.memory + allowed);
        ck_assert_uint_le(now.worker_memory, warm.worker_memory + allowed);
    }
}

/* Flat memory proves little unless the daemon did all that the mix is meant to make it do. */
static void assert_exercised(const Daemon *daemon)
{
    static const char *const some[] = {"hits", "optimized", "invalid", "unknown_tickets", "denied"};
    static const char *const none[] = {"fallbacks", "workers_lost", "not_stored", "damaged"};
    for (int i = 0; i < TEST_COUNT(some); i++) {
        ck_assert_msg(client_stat(daemon->fd, some[i]) > 0, "no %s", some[i]);
    }
    for (int i = 0; i < TEST_COUNT(none); i++) {
        ck_assert_msg(client_stat(daemon->fd, none[i]) == 0, "some %s", none[i]);
    }
    ck_assert(count_requests() < 50000 || client_stat(daemon->fd, "evictions") > 0);
}

START_TEST(mixed_requests_leave_memory_and_descriptors_flat)
{
    /* A cache that soon fills commits after every other put, which on a disk would set the pace. */
    char cache[] = "/dev/shm/spvcache-XXXXXX";
    ck_assert_msg(mkdtemp(cache), "cannot make %s", cache);
    Daemon daemon = daemon_prepare();
    daemon.program = test_built(SKIPPING_DAEMON);
    daemon.cache = cache;
    daemon_launch(&daemon, TEST_ARGS("--workers", "1", "--max-size", "1M"));
    Mix *mix = mix_create(&daemon, test_seed(1));
    Daemon worker = {.pid = daemon_workers(&daemon).pids[0]};

    time_t start = time(NULL);
    Usage warm = {.descriptors = SIZE_MAX};
    for (int stage = 1; stage <= STAGES; stage++) {
        long sent = mix_run_until(mix, count_requests() / STAGES * stage);
        /* A stage may have had no job, and an unused worker would go as time is skipped. */
        ask_and_assert(daemon.fd, request_for(STAGES + stage), MISS);
        Usage now = measure(&daemon, &worker);
        if (test_is_torture()) {
            printf("%9ld requests in %3.0f s: daemon %zu KiB, worker %zu KiB, %zu descriptors\n",
                   sent, difftime(time(NULL), start), now.memory >> 10, now.worker_memory >> 10,
                   now.descriptors);
            fflush(stdout);
        }
        /* Every few seconds, saving the totals takes two more descriptors for a moment. */
        if (stage <= WARM_UP_STAGES) {
            warm = (Usage){MAX(now.memory, warm.memory), now.worker_memory,
                           MIN(now.descriptors, warm.descriptors)};
        } else {
            assert_flat(&daemon, now, warm);
        }
    }
    assert_exercised(&daemon);
    daemon_stop(&daemon);
    test_run_ok(TEST_ARGS("rm", "-r", cache));
}
END_TEST

TCase *endurance_case(void)
{
    TCase *tests = test_case("endurance");
    tcase_add_test(tests, mixed_requests_leave_memory_and_descriptors_flat);
    return tests;
}
