/* An upgrade of the optimizer. The broken build, which has a version of its own, is the old one. */
#include "tests/daemon/cases.h"

#include "store/outdated.h"

#include <signal.h>

enum { CRASHES_THE_OLD = 0x0DEAD001, MANY = STORE_OUTDATED_BATCH + 10 };

static Daemon start_old_daemon(void)
{
    Daemon daemon = daemon_prepare();
    daemon.program = test_built("tests/broken/spvcached");
    daemon_launch(&daemon, NULL);
    return daemon;
}

static void upgrade(Daemon *daemon, const char *const *flags)
{
    daemon_stop(daemon);
    daemon->program = test_built(SKIPPING_DAEMON);
    daemon_launch(daemon, flags);
}

static uint64_t await_redone(const Daemon *daemon)
{
    wait_until(client_stat(daemon->fd, "redoing") == 0);
    return client_stat(daemon->fd, "redone");
}

static ProtocolRequest variant_for(uint32_t seed, uint32_t value)
{
    ProtocolRequest request = request_for(seed);
    ProtocolSpec spec = {.id = SEED_SPEC_ID, .size = sizeof value, .value = value};
    request.options = encode_options((ProtocolOptions){.specs = &spec, .spec_count = 1});
    return request;
}

START_TEST(old_entries_become_hits_unless_they_are_denied)
{
    const ProtocolRequest requests[] = {variant_for(1, CRASHES_THE_OLD), request_for(1),
                                        variant_for(1, 5), warm_up_request_for(2)};
    Daemon daemon = start_old_daemon();
    for (int i = 0; i < TEST_COUNT(requests); i++) {
        ck_assert_uint_eq(client_ask(daemon.fd, requests[i]).result.flags,
                          i == 0 ? PROTOCOL_FALLBACK : MISS);
    }
    ProtocolRequest denied = request_for(3);
    ask_and_assert(daemon.fd, denied, MISS);
    const char *path = test_temp_path("denied.spv");
    test_write_file(path, denied.code.data, denied.code.size);
    daemon_deny(&daemon, 0, "add", path);

    upgrade(&daemon, NULL);
    ck_assert_uint_eq(await_redone(&daemon), TEST_COUNT(requests));
    ck_assert_uint_eq(client_stat(daemon.fd, "workers"), 0);
    ck_assert_uint_eq(client_stat(daemon.fd, "misses") + client_stat(daemon.fd, "optimized"), 0);
    for (int i = 0; i < TEST_COUNT(requests); i++) {
        ask_and_assert(daemon.fd, requests[i], HIT);
    }
    ck_assert(client_ask(daemon.fd, denied).result.flags & PROTOCOL_USER_DENIED);

    upgrade(&daemon, NULL);
    ck_assert_uint_eq(client_stat(daemon.fd, "redoing"), 0);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(a_starved_job_puts_off_no_exit_and_the_next_start_resumes)
{
    Daemon daemon = start_old_daemon();
    for (uint32_t seed = 0; seed < MANY; seed++) {
        client_ask(daemon.fd, request_for(seed));
    }
    upgrade(&daemon, TEST_ARGS("--exit-when-idle", "60", NO_JOB_DEADLINE));
    wait_until(client_stat(daemon.fd, "redone") > 0);
    Workers workers = daemon_workers(&daemon);
    ck_assert_int_eq(workers.count, 1);
    kill(workers.pids[0], SIGSTOP);
    ask_and_assert(daemon.fd, request_for(MANY), MISS);
    uint64_t earlier = client_stat(daemon.fd, "redone");
    close(daemon.fd);
    ck_assert_int_eq(test_skip_until_exit(daemon.pid), 0);

    daemon_launch(&daemon, NULL);
    ck_assert_uint_le(await_redone(&daemon), MANY - earlier);
    for (uint32_t seed = 0; seed < MANY; seed++) {
        ck_assert_uint_eq(client_ask(daemon.fd, request_for(seed)).result.flags, HIT);
    }
    daemon_stop(&daemon);
}
END_TEST

TCase *redo_case(void)
{
    TCase *tests = test_case("redo");
    tcase_add_test(tests, old_entries_become_hits_unless_they_are_denied);
    tcase_add_test(tests, a_starved_job_puts_off_no_exit_and_the_next_start_resumes);
    return tests;
}
