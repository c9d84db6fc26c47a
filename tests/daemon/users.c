/* Two real uids on one daemon. Only root can take a second uid, so only root runs these. */
#include "tests/daemon/harness.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>

enum { STRANGER = 54321 };

/* From inside the socket's folder, since the folders above it are the suite's own. */
static int connect_as_stranger(const Daemon *daemon)
{
    ck_assert_int_eq(chdir(test_format("%s/run", daemon->folder)), 0);
    ck_assert_int_eq(seteuid(STRANGER), 0);
    int fd = client_try_connect("socket");
    int error = errno;
    ck_assert_int_eq(seteuid(0), 0);
    errno = error;
    return fd;
}

START_TEST(own_daemon_serves_nobody_else)
{
    Daemon daemon = daemon_start(NULL);
    ck_assert(connect_as_stranger(&daemon) < 0 && errno == EACCES);

    ck_assert(chmod(".", 0755) == 0 && chmod("socket", 0666) == 0);
    int stranger = connect_as_stranger(&daemon);
    ck_assert_int_eq(client_receive(stranger).error, PROTOCOL_DENIED);
    client_expect_end(stranger);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(system_daemon_keeps_entries_apart)
{
    Daemon daemon = daemon_start(TEST_ARGS("--system"));
    int stranger = connect_as_stranger(&daemon);
    ProtocolRequest named = request_for(1);
    named.application = protocol_text("game");
    ProtocolRequest by_ticket = {.ticket = client_ask(daemon.fd, named).result.ticket};
    ck_assert(client_application(daemon.fd, "game").data &&
              !client_application(stranger, "game").data);
    ck_assert_int_eq(client_ask(stranger, by_ticket).result.status, PROTOCOL_UNKNOWN_TICKET);
    ck_assert_uint_eq(client_stat(stranger, "misses"), 0);
    ck_assert_uint_eq(client_stat(stranger, "entries"), 0);
    ck_assert_uint_eq(client_stat(stranger, "jobs"), UINT64_MAX);
    ask_and_assert(stranger, request_for(1), MISS);
    ask_and_assert(stranger, request_for(1), HIT);

    ck_assert_int_eq(client_command(stranger, PROTOCOL_CLEAR).header.type, PROTOCOL_DONE);
    ck_assert_int_eq(client_command(stranger, PROTOCOL_STOP).error, PROTOCOL_DENIED);
    ask_and_assert(stranger, request_for(1), MISS);
    assert_optimized(client_ask(daemon.fd, by_ticket), request_for(1), HIT);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(system_daemon_keeps_jobs_and_workers_apart)
{
    Daemon daemon = daemon_start(TEST_ARGS("--system", "--workers", "1"));
    int stranger = connect_as_stranger(&daemon);
    pid_t worker = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    client_send(daemon.fd, 1, request_for(1));
    ck_assert_uint_eq(client_stat(daemon.fd, "jobs"), 1);
    client_send(stranger, 1, request_for(1));
    ck_assert_uint_eq(client_stat(stranger, "shared"), 0);
    ck_assert_uint_eq(client_stat(daemon.fd, "jobs"), 2);
    kill(worker, SIGCONT);
    assert_optimized(client_receive(daemon.fd), request_for(1), MISS);
    assert_optimized(client_receive(stranger), request_for(1), MISS);
    wait_until(!test_file_exists(test_format("/proc/%d", worker)));
    ck_assert_int_eq(daemon_workers(&daemon).count, 1);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(system_daemon_keeps_held_modules_apart)
{
    Daemon daemon = daemon_start(TEST_ARGS("--system"));
    int stranger = connect_as_stranger(&daemon);
    ProtocolSpec spec = {.id = SEED_SPEC_ID, .size = 4, .value = 3};
    ProtocolRequest request = {
        .code = module_of(1, 20000),
        .options = encode_options((ProtocolOptions){.specs = &spec, .spec_count = 1})};
    ProtocolRequest by_ticket = {.ticket = client_ask(daemon.fd, request).result.ticket};
    ck_assert_int_eq(client_ask(stranger, by_ticket).result.status, PROTOCOL_UNKNOWN_TICKET);
    ask_and_assert(stranger, request, MISS);
    ck_assert_uint_eq(client_stat(stranger, "reused"), 0);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(system_daemon_keeps_denials_apart)
{
    Daemon daemon = daemon_start(TEST_ARGS("--system"));
    ProtocolRequest request = request_for(1);
    const char *file = test_temp_path("denied.spv");
    test_write_file(file, request.code.data, request.code.size);
    daemon_deny(&daemon, 0, "add", file);
    int stranger = connect_as_stranger(&daemon);
    ask_and_assert(stranger, request, MISS);
    ck_assert_uint_eq(client_command(stranger, PROTOCOL_DENY_LIST).body.size, 0);
    ck_assert_int_eq(client_ask(daemon.fd, request).result.status, PROTOCOL_UNCHANGED);
    daemon_stop(&daemon);
}
END_TEST

TCase *users_case(void)
{
    TCase *tests = test_case("users");
    if (geteuid() != 0) {
        fputs("daemon: the tests with a second user need root and were not run\n", stderr);
        return tests;
    }
    tcase_add_test(tests, own_daemon_serves_nobody_else);
    tcase_add_test(tests, system_daemon_keeps_entries_apart);
    tcase_add_test(tests, system_daemon_keeps_denials_apart);
    tcase_add_test(tests, system_daemon_keeps_jobs_and_workers_apart);
    tcase_add_test(tests, system_daemon_keeps_held_modules_apart);
    return tests;
}
