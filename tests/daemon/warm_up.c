/* Flushes, and named warm-ups at the cap. */
#include "tests/daemon/cases.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MODULE_SIZE = 40000, TOO_MANY = 200 };

static uint64_t flushed(int fd, const char *name)
{
    Reply reply = client_command(fd, PROTOCOL_FLUSH);
    ck_assert_msg(reply.header.type == PROTOCOL_STATISTICS, "%s", reply.text);
    return stat_number(reply.body, name);
}

static ProtocolRequest request_of(uint64_t warm_up, uint32_t seed)
{
    return (ProtocolRequest){.flags = PROTOCOL_NO_CODE,
                             .priority = PROTOCOL_WARM_UP,
                             .warm_up = warm_up,
                             .code = noisy_module_of(seed, MODULE_SIZE)};
}

START_TEST(what_is_flushed_survives_a_kill_and_the_warm_up_does_not)
{
    Daemon daemon = daemon_start(NULL);
    uint64_t warm_up = flushed(daemon.fd, "clock");
    ask_and_assert(daemon.fd, request_of(warm_up, 1), MISS);
    uint64_t generation = flushed(daemon.fd, "generation");
    ck_assert_uint_ne(generation, 0);
    ck_assert_uint_lt(flushed(daemon.fd, "lost_until"), warm_up);
    kill(daemon.pid, SIGKILL);
    test_wait(daemon.pid);

    daemon_launch(&daemon, NULL);
    ask_and_assert(daemon.fd, request_of(warm_up, 1), HIT);
    ask_and_assert(daemon.fd, request_of(warm_up, 2), MISS);
    ck_assert_uint_eq(flushed(daemon.fd, "generation"), generation);
    ck_assert_uint_ge(flushed(daemon.fd, "lost_until"), warm_up);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(flush_fails_when_nothing_is_stored)
{
    Daemon daemon = daemon_start(NULL);
    const char *file = test_format("%s/cache.mdb", daemon.cache);
    ck_assert(unlink(file) == 0 && mkdir(file, 0700) == 0);
    Reply reply = client_command(daemon.fd, PROTOCOL_FLUSH);
    ck_assert_int_eq(reply.error, PROTOCOL_FAILED);
    ck_assert_contains(reply.text, "Is a directory");
    daemon_stop(&daemon);
}
END_TEST

START_TEST(at_the_cap_only_its_own_misses_are_refused)
{
    setenv("SPVCACHE_MAX_SIZE", "2M", 1);
    Daemon daemon = daemon_start(NULL);
    ck_assert_uint_eq(flushed(daemon.fd, "max_bytes"), 2 << 20);
    uint64_t warm_up = flushed(daemon.fd, "clock");
    uint32_t seed = 0;
    while (client_ask(daemon.fd, request_of(warm_up, seed)).result.status == PROTOCOL_OPTIMIZED) {
        ck_assert_uint_lt(++seed, TOO_MANY);
        if (seed % 8 == 0) {
            flushed(daemon.fd, "clock");
        }
    }
    ck_assert_int_eq(client_ask(daemon.fd, request_of(warm_up, seed)).result.status,
                     PROTOCOL_CACHE_FULL);
    ck_assert_uint_eq(flushed(daemon.fd, "full_until"), warm_up);
    ck_assert_uint_gt(client_stat(daemon.fd, "unchanged_cache_full"), 0);
    ck_assert_uint_eq(client_stat(daemon.fd, "evictions"), 0);
    ask_and_assert(daemon.fd, request_of(warm_up, 0), HIT);
    ask_and_assert(daemon.fd, request_of(0, seed), MISS);
    ask_and_assert(daemon.fd, request_for(seed), MISS);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(the_flag_for_the_cap_wins_and_a_bad_variable_is_named)
{
    setenv("SPVCACHE_MAX_SIZE", "lots", 1);
    Daemon daemon = daemon_prepare();
    TestRun run = test_run(daemon_command(&daemon, TEST_ARGS("--exit-when-idle", "10ms")));
    ck_assert_int_eq(run.status, 0);
    ck_assert_contains(run.err.data, "SPVCACHE_MAX_SIZE takes a size");
    daemon_launch(&daemon, TEST_ARGS("--max-size", "3M"));
    ck_assert_uint_eq(client_stat(daemon.fd, "max_bytes"), 3 << 20);
    daemon_stop(&daemon);
}
END_TEST

TCase *warm_up_case(void)
{
    TCase *tests = test_case("warm-up");
    tcase_add_test(tests, what_is_flushed_survives_a_kill_and_the_warm_up_does_not);
    tcase_add_test(tests, flush_fails_when_nothing_is_stored);
    tcase_add_test(tests, at_the_cap_only_its_own_misses_are_refused);
    tcase_add_test(tests, the_flag_for_the_cap_wins_and_a_bad_variable_is_named);
    return tests;
}
