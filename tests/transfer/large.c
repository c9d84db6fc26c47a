/* Modules that span many reads, and those that are too much for a worker. */
#include "tests/support/daemon/harness.h"
#include "tests/transfer/transfer.h"

START_TEST(a_module_that_overran_is_left_out_and_a_large_one_is_carried)
{
    const char *program = test_built("spvcache");
    const char *file = test_temp_path("export");
    Daemon daemon = daemon_start(TEST_ARGS("--job-timeout", "0.01"));
    ProtocolRequest overrunning = {.code = module_of(1, 40 << 20)};
    assert_fallback(client_ask(daemon.fd, overrunning), MISS, "time limit");
    daemon_stop(&daemon);
    daemon_launch(&daemon, NULL);
    ProtocolRequest large = {.code = module_of(2, 1 << 20)};
    ask_and_assert(daemon.fd, large, MISS);
    TestRun run = daemon_run_cli(&daemon, 0, TEST_ARGS(program, "export", file, "--json"));
    ck_assert_contains(run.out.data, "\"entries\": 1, \"denials\": 0, \"failures\": 1,");
    client_command(daemon.fd, PROTOCOL_CLEAR);
    daemon_run_cli(&daemon, 0, TEST_ARGS(program, "import", file));
    ask_and_assert(daemon.fd, large, HIT);
    daemon_stop(&daemon);
}

TCase *large_case(void)
{
    TCase *tests = test_case("large");
    tcase_add_test(tests, a_module_that_overran_is_left_out_and_a_large_one_is_carried);
    return tests;
}
