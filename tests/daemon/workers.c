/* Jobs and workers. A halted worker holds its job in flight for as long as a test needs. */
#include "tests/daemon/cases.h"

#include <sched.h>
#include <signal.h>

/* Returns once the daemon has taken the request, since it takes frames in order. */
static void submit(const Daemon *daemon, uint32_t id, ProtocolRequest request)
{
    client_send(daemon->fd, id, request);
    ck_assert_uint_gt(client_stat(daemon->fd, "jobs"), 0);
}

START_TEST(one_worker_does_job_after_job_and_ends_with_the_daemon)
{
    Daemon daemon = daemon_start(NULL);
    ask_and_assert(daemon.fd, request_for(0), MISS);
    pid_t worker = daemon_workers(&daemon).pids[0];
    for (uint32_t seed = 1; seed < 20; seed++) {
        ask_and_assert(daemon.fd, request_for(seed), MISS);
    }
    Workers workers = daemon_workers(&daemon);
    ck_assert(workers.count == 1 && workers.pids[0] == worker);
    daemon_stop(&daemon);
    ck_assert(!test_file_exists(test_format("/proc/%d", worker)));
}
END_TEST

START_TEST(identical_requests_share_one_job)
{
    Daemon daemon = daemon_start(TEST_ARGS("--workers", "4"));
    pid_t worker = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    ProtocolRequest warm_up = warm_up_request_for(1);
    warm_up.flags = PROTOCOL_NO_CODE;
    int other = client_connect(daemon.socket);
    submit(&daemon, 1, request_for(1));
    submit(&daemon, 2, request_for(1));
    client_send(other, 3, warm_up);
    ck_assert_uint_eq(client_stat(other, "shared"), 2);
    ck_assert_int_eq(daemon_workers(&daemon).count, 1);
    kill(worker, SIGCONT);
    assert_optimized(client_receive(daemon.fd), request_for(1), MISS);
    assert_optimized(client_receive(daemon.fd), request_for(1), MISS);
    assert_optimized(client_receive(other), warm_up, MISS);
    ck_assert_uint_eq(client_stat(daemon.fd, "optimized"), 2);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(other_options_do_not_share_it)
{
    Daemon daemon = daemon_start(TEST_ARGS("--workers", "2"));
    pid_t worker = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    ProtocolRequest request = request_for(1);
    submit(&daemon, 1, request);
    request.options = encode_options((ProtocolOptions){.passes = "cfg-cleanup"});
    ask_and_assert(daemon.fd, request, MISS);
    kill(worker, SIGCONT);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(application_never_waits_on_warm_up)
{
    Daemon daemon = daemon_start(TEST_ARGS("--workers", "1"));
    pid_t warm_up_worker = daemon_halt_new_worker(&daemon, PROTOCOL_WARM_UP);
    ck_assert_int_eq(sched_getscheduler(warm_up_worker), SCHED_BATCH);
    submit(&daemon, 1, warm_up_request_for(1)); /* running */
    submit(&daemon, 2, warm_up_request_for(2)); /* queued */

    int application = client_connect(daemon.socket);
    for (uint32_t seed = 1; seed <= 3; seed++) {
        ask_and_assert(application, request_for(seed), MISS);
    }
    Workers workers = daemon_workers(&daemon);
    ck_assert_int_eq(workers.count, 2);
    pid_t other_worker = workers.pids[workers.pids[0] == warm_up_worker];
    ck_assert_int_eq(sched_getscheduler(other_worker), sched_getscheduler(0));

    /* The queued job moved over, and warm-up got its result too. */
    assert_optimized(client_receive(daemon.fd), request_for(2), MISS);
    kill(warm_up_worker, SIGCONT);
    assert_optimized(client_receive(daemon.fd), request_for(1), MISS);
    ck_assert_uint_eq(client_stat(daemon.fd, "entries"), 4);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(job_outlives_one_lost_worker)
{
    Daemon daemon = daemon_start(NULL);
    pid_t worker = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    submit(&daemon, 1, request_for(1));
    kill(worker, _i ? SIGKILL : SIGABRT);
    kill(worker, SIGCONT);
    assert_optimized(client_receive(daemon.fd), request_for(1), MISS);
    ck_assert_uint_eq(client_stat(daemon.fd, "workers_lost"), 1);

    kill(daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE), SIGKILL); /* at rest */
    ask_and_assert(daemon.fd, request_for(2), MISS);
    ck_assert_uint_eq(client_stat(daemon.fd, "fallbacks"), 0);
    daemon_stop(&daemon);
}
END_TEST

static const int fatal_signals[] = {SIGKILL, SIGSEGV, SIGABRT, SIGPROF, SIGSYS,
                                    SIGBUS,  SIGFPE,  SIGILL,  SIGTRAP};

START_TEST(workers_killed_from_outside_condemn_nothing)
{
    enum { WORKERS = 3 };
    Daemon daemon = daemon_start(TEST_ARGS("--workers", "3"));
    pid_t workers[WORKERS];
    for (uint32_t i = 0; i < WORKERS; i++) {
        workers[i] = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
        submit(&daemon, i, request_for(i)); /* so that the next job needs another worker */
    }
    for (uint32_t i = 0; i < WORKERS; i++) {
        kill(workers[i], SIGCONT);
        assert_optimized(client_receive(daemon.fd), request_for(i), MISS);
        kill(workers[i], SIGSTOP);
    }
    submit(&daemon, 1, request_for(WORKERS));
    for (uint32_t i = 0; i < WORKERS; i++) {
        wait_until(client_stat(daemon.fd, "workers_lost") == i);
        kill(workers[i], fatal_signals[_i]);
        kill(workers[i], SIGCONT);
    }
    assert_fallback(client_receive(daemon.fd), MISS, "lost");
    ck_assert_uint_eq(client_stat(daemon.fd, "unchanged_no_worker"), 1);
    ask_and_assert(daemon.fd, request_for(WORKERS), MISS);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(module_that_crashes_twice_is_remembered)
{
    Daemon daemon = daemon_start(TEST_ARGS("--workers", "2"));
    pid_t first = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    ProtocolRequest request = request_for(1);
    request.application = protocol_text("game\n\x1b[2J");
    submit(&daemon, 1, request);
    pid_t second = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    daemon_crash_worker(first);
    wait_until(client_stat(daemon.fd, "workers_lost") == 1);
    daemon_crash_worker(second);
    assert_fallback(client_receive(daemon.fd), MISS, "crashed twice");
    ck_assert_uint_eq(client_stat(daemon.fd, "fallbacks"), 1);
    ask_and_assert(daemon.fd, request_for(2), MISS);
    daemon_stop(&daemon);
    ck_assert_contains(test_read_file(daemon.log).data, "'game\\x0a\\x1b[2J'");

    daemon_launch(&daemon, NULL);
    assert_fallback(client_ask(daemon.fd, request), HIT, "crashed twice");
    ck_assert_uint_eq(client_stat(daemon.fd, "unchanged_crash"), 1);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(first_crash_still_counts_after_a_restart)
{
    Daemon daemon = daemon_start_skipping(TEST_ARGS("--workers", "2", "--job-timeout", "25"));
    pid_t first = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    submit(&daemon, 1, request_for(1));
    daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE); /* the second try decides nothing */
    daemon_crash_worker(first);
    wait_until(client_stat(daemon.fd, "workers_lost") == 1);
    test_skip_time(daemon.pid, 60);
    assert_fallback(client_receive(daemon.fd), MISS, "deadline");
    daemon_stop(&daemon);

    daemon_launch(&daemon, NULL);
    if (_i) {
        pid_t worker = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
        submit(&daemon, 1, request_for(1));
        daemon_crash_worker(worker);
        assert_fallback(client_receive(daemon.fd), MISS, "crashed twice");
    } else {
        ask_and_assert(daemon.fd, request_for(1), MISS);
        ask_and_assert(daemon.fd, request_for(1), HIT);
    }
    daemon_stop(&daemon);
}
END_TEST

START_TEST(module_that_overruns_is_remembered)
{
    Daemon daemon = daemon_start(TEST_ARGS("--job-timeout", "0.01"));
    ProtocolRequest request = {.code = module_of(1, 40 << 20)};
    assert_fallback(client_ask(daemon.fd, request), MISS, "time limit");
    assert_fallback(client_ask(daemon.fd, request), HIT, "time limit");
    ck_assert_uint_eq(client_stat(daemon.fd, "unchanged_timeout"), 2);
    daemon_stop(&daemon);
}
END_TEST

/* The broken build fails on these constants. The batch costs one worker more than the module. */
static const struct {
    uint32_t constant;
    const char *reason;
    uint64_t workers_lost;
} batch_faults[] = {{0x0DEAD001, "crashed twice", 3}, {0x0DEAD006, "time limit", 2}};

START_TEST(only_the_module_that_ends_a_batch_is_blamed)
{
    enum { COUNT = 9, GUILTY = 4 };
    Daemon daemon = daemon_prepare();
    daemon.program = test_built("tests/broken/spvcached");
    daemon_launch(&daemon, TEST_ARGS("--workers", "1", "--background-share", "100"));
    ProtocolSpec spec = {SEED_SPEC_ID, sizeof(uint32_t), batch_faults[_i].constant};
    test_halt(daemon.pid); /* so that it reads them all at once */
    for (uint32_t id = 1; id <= COUNT; id++) {
        ProtocolRequest request = warm_up_request_for(id);
        request.options =
            encode_options((ProtocolOptions){.specs = &spec, .spec_count = id == GUILTY});
        client_send(daemon.fd, id, request);
    }
    kill(daemon.pid, SIGCONT);
    for (int i = 0; i < COUNT; i++) {
        Reply reply = client_receive(daemon.fd);
        if (reply.header.id == GUILTY) {
            assert_fallback(reply, MISS, batch_faults[_i].reason);
        } else {
            assert_optimized(reply, warm_up_request_for(reply.header.id), MISS);
        }
    }
    ck_assert_uint_eq(client_stat(daemon.fd, "workers_lost"), batch_faults[_i].workers_lost);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(stuck_worker_is_replaced_and_the_module_not_blamed)
{
    Daemon daemon = daemon_start_skipping(TEST_ARGS("--job-timeout", "55"));
    pid_t worker = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    submit(&daemon, 1, request_for(1));
    test_skip_time(daemon.pid, 60);
    ck_assert_uint_eq(client_stat(daemon.fd, "jobs"), 1); /* it has twice the job's time */
    test_skip_time(daemon.pid, 60);
    assert_fallback(client_receive(daemon.fd), MISS, "deadline");
    ck_assert_uint_eq(client_stat(daemon.fd, "unchanged_timeout"), 1);
    wait_until(!test_file_exists(test_format("/proc/%d", worker)));
    ask_and_assert(daemon.fd, request_for(1), MISS);
    daemon_stop(&daemon);
}
END_TEST

TCase *workers_case(void)
{
    TCase *tests = test_case("workers");
    tcase_add_test(tests, one_worker_does_job_after_job_and_ends_with_the_daemon);
    tcase_add_test(tests, identical_requests_share_one_job);
    tcase_add_test(tests, other_options_do_not_share_it);
    tcase_add_test(tests, application_never_waits_on_warm_up);
    tcase_add_loop_test(tests, job_outlives_one_lost_worker, 0, 2);
    tcase_add_loop_test(tests, workers_killed_from_outside_condemn_nothing, 0,
                        TEST_COUNT(fatal_signals));
    tcase_add_test(tests, module_that_crashes_twice_is_remembered);
    tcase_add_loop_test(tests, first_crash_still_counts_after_a_restart, 0, 2);
    tcase_add_test(tests, module_that_overruns_is_remembered);
    tcase_add_loop_test(tests, only_the_module_that_ends_a_batch_is_blamed, 0,
                        TEST_COUNT(batch_faults));
    tcase_add_test(tests, stuck_worker_is_replaced_and_the_module_not_blamed);
    return tests;
}
