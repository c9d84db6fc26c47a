/* A daemon that is killed or stopped while it writes. */
#include "tests/daemon/fault_rounds.h"

#include <signal.h>

/* The sanitizers start slowly. */
#ifdef SPVCACHE_CHECKED
enum { QUICK_KILLS = 1 };
#else
enum { QUICK_KILLS = 6 };
#endif

/* Seeds from `first`: those below `answered` had a reply, and those below `safe` a flush. */
typedef struct Written {
    uint32_t first;
    uint32_t safe;
    uint32_t answered;
} Written;

static Written write_until_signal(const Daemon *daemon, int number, uint32_t first, Rng *rng)
{
    enum { LATEST_MICROSECONDS = 30000, MOST = 150 }; /* which the cap holds */
    useconds_t delay = (useconds_t)rng_below(rng, LATEST_MICROSECONDS);
    pid_t killer = fork();
    if (killer == 0) {
        usleep(delay);
        _exit(kill(daemon->pid, number));
    }
    ck_assert_int_gt(killer, 0);
    Written written = {first, first, first};
    while (written.answered < first + MOST && try_ask(daemon->fd, written.answered)) {
        written.answered++;
        /* Flushes also keep the writer busy, so that most signals find it at work. */
        if (rng_one_in(rng, 4) && try_flush(daemon->fd)) {
            written.safe = written.answered;
        }
    }
    close(daemon->fd);
    ck_assert_int_eq(test_wait(killer), 0);
    ck_assert_int_eq(test_wait(daemon->pid), number == SIGKILL ? 128 + SIGKILL : 0);
    written.safe = number == SIGKILL ? written.safe : written.answered;
    return written;
}

static void assert_only_the_last_are_missing(const Daemon *daemon, Written written)
{
    bool gap = false;
    /* With the request that the signal cut off, so that the next round finds every seed. */
    for (uint32_t seed = written.first; seed <= written.answered; seed++) {
        Answer answer = try_ask(daemon->fd, seed);
        ck_assert_int_ne(answer, NO_ANSWER);
        ck_assert_msg(answer == ANSWER_HIT ? !gap : seed >= written.safe, "seed %u", seed);
        gap = answer == ANSWER_MISS;
    }
    ck_assert(try_flush(daemon->fd));
    ck_assert_uint_eq(client_stat(daemon->fd, "damaged"), 0);
    ck_assert_str_eq(test_read_file(daemon->log).data, "");
}

/* Those of earlier rounds that are too recent to be evicted. Warm-up leaves their ranks alone. */
static void assert_earlier_entries_stay(const Daemon *daemon, Written written)
{
    enum { RECENT = 50 };
    uint32_t oldest = written.answered > RECENT ? written.answered - RECENT : 0;
    for (uint32_t seed = oldest; seed < written.first; seed++) {
        ProtocolRequest request = sized_request(seed);
        request.priority = PROTOCOL_WARM_UP;
        ask_and_assert(daemon->fd, request, HIT);
    }
}

START_TEST(a_kill_loses_only_the_last_batch_and_a_stop_nothing)
{
    Rng rng = rng_for(_i);
    Daemon daemon = daemon_start(FLAGS("4M"));
    int kills = test_is_torture() ? TORTURE_ROUNDS : QUICK_KILLS;
    uint32_t next = 0;
    for (int round = 0; round <= kills; round++) {
        Written written =
            write_until_signal(&daemon, round < kills ? SIGKILL : SIGTERM, next, &rng);
        next = written.answered + 1;
        daemon_launch(&daemon, FLAGS("4M"));
        assert_earlier_entries_stay(&daemon, written);
        assert_only_the_last_are_missing(&daemon, written);
    }
    daemon_stop(&daemon);
}
END_TEST

START_TEST(a_fatal_signal_from_outside_does_not_cost_the_cache)
{
    Daemon daemon = daemon_start(NULL);
    ck_assert(try_ask(daemon.fd, 1) && try_flush(daemon.fd));
    kill(daemon.pid, SIGABRT); /* as systemd's watchdog does */
    ck_assert_int_eq(test_wait(daemon.pid), 128 + SIGABRT);
    daemon_launch(&daemon, NULL);
    ck_assert_int_eq(try_ask(daemon.fd, 1), ANSWER_HIT);
    daemon_stop(&daemon);
}
END_TEST

TCase *kills_case(void)
{
    TCase *tests = test_case("kills");
    tcase_add_loop_test(tests, a_kill_loses_only_the_last_batch_and_a_stop_nothing, 0,
                        test_is_torture() ? TORTURE_TESTS : 1);
    tcase_add_test(tests, a_fatal_signal_from_outside_does_not_cost_the_cache);
    return tests;
}
