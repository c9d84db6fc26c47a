/* The `served` case: starts the daemon and the client, and judges their results. */
#include "tests/lib/served.h"

#include <signal.h>

const char *socket_path;
pid_t daemon_pid;
SpvcacheClient *client;
TestBytes module;
TestBytes optimized;

void start_daemon(void)
{
    daemon_pid = test_start_daemon(socket_path, test_temp_path("log"));
}

void end_daemon(int signal_number)
{
    kill(daemon_pid, signal_number);
    test_wait(daemon_pid);
}

static void set_up(void)
{
    module = test_read_file(test_built("tests/sample.spv"));
    optimized = test_run_with_input(TEST_ARGS(test_built("spvcache"), "opt", "-", "-o", "-"),
                                    module.data, module.size)
                    .out;
    ck_assert(optimized.size > 0 && optimized.size < module.size);
    socket_path = test_temp_path("socket");
    start_daemon();
    client = open_client(socket_path, PATIENT_MS);
}

static void tear_down(void)
{
    spvcache_close(client);
    end_daemon(SIGTERM);
}

bool is_optimized(const SpvcacheResult *result)
{
    return result->status == SPVCACHE_OPTIMIZED && (uintptr_t)result->code % 4 == 0 &&
           test_bytes_equal((TestBytes){(char *)result->code, result->size}, optimized);
}

bool gets_optimized(SpvcacheClient *through)
{
    SpvcacheRequest request = request_for(module);
    SpvcacheResult result = {.struct_size = sizeof result};
    spvcache_get(through, &request, &result);
    bool right = is_optimized(&result);
    spvcache_release(&result);
    return right;
}

SpvcacheResult get_optimized(SpvcacheRequest request)
{
    SpvcacheResult result = {.struct_size = sizeof result};
    spvcache_get(client, &request, &result);
    ck_assert_msg(is_optimized(&result), "status %d: %s", result.status, result.reason);
    spvcache_release(&result);
    return result;
}

TCase *served_case(void)
{
    TCase *tests = test_case("served");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_call_tests(tests);
    add_specialization_tests(tests);
    add_host_tests(tests);
    add_outage_tests(tests);
    return tests;
}
