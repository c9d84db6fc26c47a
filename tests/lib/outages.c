/* A real daemon that is replaced, leaves or freezes. */
#include "tests/lib/served.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

START_TEST(a_new_daemon_is_found_and_sent_the_code_of_an_old_ticket)
{
    SpvcacheRequest request = request_for(module);
    request.ticket = get_optimized(request).ticket;
    end_daemon(SIGKILL);
    start_daemon();
    SpvcacheResult result = get_optimized(request);
    ck_assert_uint_eq(result.flags, 0);
    ck_assert_mem_ne(&result.ticket, &request.ticket, sizeof result.ticket);
}

/* Each call comes at about the moment when the daemon leaves. The library starts no other. */
START_TEST(a_call_that_meets_a_leaving_daemon_gets_the_result_or_its_original)
{
    unsigned seed = test_seed(1) * 1000 + (unsigned)_i;
    const char *path = test_temp_path("socket");
    const char *cache = test_temp_dir();
    pid_t pid = test_spawn(TEST_ARGS(test_built("spvcached"), "--socket", path, "--cache-dir",
                                     cache, "--exit-when-idle", "0.005"),
                           test_temp_path("log"));
    int status = 0;
    for (unsigned calls = 0; waitpid(pid, &status, WNOHANG) == 0; calls++) {
        SpvcacheClient *brief = open_client(path, PATIENT_MS);
        SpvcacheRequest request = request_for(module);
        SpvcacheResult result = {.struct_size = sizeof result};
        if (spvcache_get(brief, &request, &result) == SPVCACHE_OPTIMIZED)
            ck_assert(is_optimized(&result));
        else
            assert_original(&result, module, SPVCACHE_UNAVAILABLE, "daemon");
        spvcache_release(&result);
        spvcache_close(brief);
        usleep(3000 + (unsigned)rand_r(&seed) % 1000 + 100 * calls);
    }
    ck_assert_int_eq(status, 0);
}

/* Counts the calls that waited for the deadline. */
static void *ask_frozen_daemon(void *waits)
{
    for (int i = 0; i < ROUNDS; i++, usleep(1000)) {
        SpvcacheRequest request = request_for(module);
        SpvcacheResult result = {.struct_size = sizeof result};
        spvcache_get(client, &request, &result);
        *(int *)waits += !test_contains(result.reason, "still silent");
    }
    return NULL;
}

static long times_slept(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

START_TEST(a_frozen_daemon_costs_one_deadline_and_is_used_again_later)
{
    spvcache_close(client);
    client = open_client(socket_path, 200);
    test_halt(daemon_pid);
    pthread_t threads[THREADS];
    int waits[THREADS] = {0};
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, ask_frozen_daemon, &waits[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        ck_assert_int_le(waits[i], 1);
    }
    assert_gets_original(client, module, SPVCACHE_TIMED_OUT, "still silent");

    /* Calls that never sleep. Each pause between them lets the library look again. */
    int slept = 0;
    for (int i = 0; i < 20; i++, usleep(3000)) {
        long before = times_slept();
        bool served = gets_optimized(client);
        slept += times_slept() > before;
        ck_assert(!served);
    }
    ck_assert_int_le(slept, 2); /* a page fault may */
    kill(daemon_pid, SIGCONT);
    while (!gets_optimized(client))
        usleep(2000);
}

START_TEST(a_request_that_timed_out_is_there_for_the_next_launch)
{
    SpvcacheClient *hasty = open_client(socket_path, 1);
    test_halt(daemon_pid);
    assert_gets_original(hasty, module, SPVCACHE_TIMED_OUT, "within 1 ms");
    spvcache_close(hasty);
    kill(daemon_pid, SIGCONT);
    const char *setting = test_format("SPVCACHE_SOCKET=%s", socket_path);
    const char *const *stats = TEST_ARGS("env", setting, test_built("spvcache"), "stats", "--json");
    while (!test_contains(test_run_ok(stats).out.data, "\"entries\": 1"))
        usleep(2000);
    ck_assert_uint_eq(get_optimized(request_for(module)).flags, SPVCACHE_HIT);
}

void add_outage_tests(TCase *tests)
{
    tcase_add_test(tests, a_new_daemon_is_found_and_sent_the_code_of_an_old_ticket);
    tcase_add_loop_test(tests, a_call_that_meets_a_leaving_daemon_gets_the_result_or_its_original,
                        0, test_is_torture() ? 200 : 2);
    tcase_add_test(tests, a_request_that_timed_out_is_there_for_the_next_launch);
    tcase_add_test(tests, a_frozen_daemon_costs_one_deadline_and_is_used_again_later);
}
