/* Two real uids on one daemon. */
#include "tests/daemon/cases.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

/* From inside the socket's folder, since the folders above it are the suite's own. */
static int connect_as_other_user(const Daemon *daemon)
{
    ck_assert_int_eq(chdir(test_format("%s/run", daemon->folder)), 0);
    ck_assert_int_eq(seteuid(OTHER_UID), 0);
    int fd = client_try_connect("socket");
    int error = errno;
    ck_assert_int_eq(seteuid(0), 0);
    errno = error;
    return fd;
}

START_TEST(own_daemon_serves_nobody_else)
{
    Daemon daemon = daemon_start(NULL);
    ck_assert(connect_as_other_user(&daemon) < 0 && errno == EACCES);

    ck_assert(chmod(".", 0755) == 0 && chmod("socket", 0666) == 0);
    int other_user = connect_as_other_user(&daemon);
    ck_assert_int_eq(client_receive(other_user).error, PROTOCOL_DENIED);
    client_expect_end(other_user);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(system_daemon_takes_connections_from_the_user_with_most)
{
    Daemon daemon = daemon_start_with_few_descriptors(TEST_ARGS("--system", "--workers", "1"));
    int other_user = -1;
    for (int i = 0; i < FEW_DESCRIPTORS; i++) {
        other_user = connect_as_other_user(&daemon);
    }
    ask_and_assert(other_user, request_for(1), MISS);
    ck_assert_uint_gt(client_stat(daemon.fd, "dropped_connections"), 0);
    ask_and_assert(client_connect(daemon.socket), request_for(1), MISS);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(system_daemon_keeps_entries_apart)
{
    Daemon daemon = daemon_start(TEST_ARGS("--system"));
    int other_user = connect_as_other_user(&daemon);
    ProtocolRequest named = request_for(1);
    named.application = protocol_text("game");
    ProtocolRequest by_ticket = {.ticket = client_ask(daemon.fd, named).result.ticket};
    ck_assert(client_application(daemon.fd, "game").data &&
              !client_application(other_user, "game").data);
    ck_assert_int_eq(client_ask(other_user, by_ticket).result.status, PROTOCOL_UNKNOWN_TICKET);
    ck_assert_uint_eq(client_stat(other_user, "misses"), 0);
    ck_assert_uint_eq(client_stat(other_user, "entries"), 0);
    ck_assert_uint_eq(client_stat(other_user, "jobs"), UINT64_MAX);
    ask_and_assert(other_user, request_for(1), MISS);
    ask_and_assert(other_user, request_for(1), HIT);
    ck_assert_int_eq(client_command(other_user, PROTOCOL_ZERO).header.type, PROTOCOL_DONE);
    ck_assert_uint_eq(stat_number(client_command(other_user, PROTOCOL_TOTALS).body, "misses"), 0);
    ck_assert_uint_eq(stat_number(client_command(daemon.fd, PROTOCOL_TOTALS).body, "misses"), 1);

    ck_assert_int_eq(client_command(other_user, PROTOCOL_CLEAR).header.type, PROTOCOL_DONE);
    ck_assert_int_eq(client_command(other_user, PROTOCOL_STOP).error, PROTOCOL_DENIED);
    ask_and_assert(other_user, request_for(1), MISS);
    assert_optimized(client_ask(daemon.fd, by_ticket), request_for(1), HIT);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(system_daemon_lists_and_removes_only_the_callers_entries)
{
    Daemon daemon = daemon_start(TEST_ARGS("--system"));
    int other_user = connect_as_other_user(&daemon);
    ProtocolTicket ticket = client_ask(daemon.fd, request_for(1)).result.ticket;
    ProtocolEntriesRequest all = {.selection = {PROTOCOL_BY_LAST_USE, .used_before = UINT64_MAX}};
    ck_assert_uint_eq(entries_page(other_user, PROTOCOL_ENTRIES_LIST, all).count, 0);
    ck_assert_int_eq(entries_original(other_user, ticket).error, PROTOCOL_NOT_FOUND);
    ck_assert_int_eq(entries_original(daemon.fd, ticket).header.type, PROTOCOL_ORIGINAL);

    ask_and_assert(other_user, request_for(1), MISS);
    ask_and_assert(other_user, request_for(2), MISS);
    ck_assert_uint_eq(entries_page(daemon.fd, PROTOCOL_ENTRIES_LIST, all).count, 1);
    ck_assert_uint_eq(entries_page(other_user, PROTOCOL_ENTRIES_REMOVE, all).count, 2);
    ask_and_assert(daemon.fd, request_for(1), HIT);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(system_daemon_keeps_jobs_and_workers_apart)
{
    Daemon daemon = daemon_start(TEST_ARGS("--system", "--workers", "1"));
    int other_user = connect_as_other_user(&daemon);
    pid_t worker = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    client_send(daemon.fd, 1, request_for(1));
    ck_assert_uint_eq(client_stat(daemon.fd, "jobs"), 1);
    client_send(other_user, 1, request_for(1));
    ck_assert_uint_eq(client_stat(other_user, "shared"), 0);
    ck_assert_uint_eq(client_stat(daemon.fd, "jobs"), 2);
    kill(worker, SIGCONT);
    assert_optimized(client_receive(daemon.fd), request_for(1), MISS);
    assert_optimized(client_receive(other_user), request_for(1), MISS);
    wait_until(!test_file_exists(test_format("/proc/%d", worker)));
    ck_assert_int_eq(daemon_workers(&daemon).count, 1);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(job_does_not_wait_for_another_users_idle_worker)
{
    Daemon daemon = daemon_start(TEST_ARGS("--system", "--workers", "2"));
    int other_user = connect_as_other_user(&daemon);
    ask_and_assert(other_user, request_for(1), MISS);
    ck_assert_int_eq(prlimit(daemon.pid, RLIMIT_NOFILE, &(struct rlimit){3, 1024}, NULL), 0);
    assert_fallback(client_ask(daemon.fd, request_for(2)), MISS, "no worker could be started");
    ck_assert_int_eq(prlimit(daemon.pid, RLIMIT_NOFILE, &(struct rlimit){1024, 1024}, NULL), 0);
    ask_and_assert(daemon.fd, request_for(2), MISS);
    daemon_stop(&daemon);
}
END_TEST

/* A stop accepts the last newcomers, for whom another connection has to make room. */
START_TEST(stop_at_the_limit_on_connections_is_confirmed)
{
    enum { ROOM = 76 }; /* what those descriptors leave for connections */
    Daemon daemon = daemon_start_with_few_descriptors(TEST_ARGS("--system", "--workers", "1"));
    pid_t worker = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    uint8_t stop[PROTOCOL_HEADER_SIZE];
    protocol_encode_header(stop, &(ProtocolHeader){.type = PROTOCOL_STOP, .id = 1});
    client_write(daemon.fd, stop, 1); /* so that it is the longest without a whole request */
    int waiting = -1;
    for (int i = 1; i < ROOM; i++) {
        waiting = client_connect(daemon.socket);
        client_send(waiting, 1, request_for(1));
        ck_assert_uint_eq(client_stat(waiting, "dropped_connections"), 0);
    }
    kill(daemon.pid, SIGSTOP);
    waitpid(daemon.pid, NULL, WUNTRACED);
    client_write(daemon.fd, stop + 1, sizeof stop - 1);
    connect_as_other_user(&daemon);
    kill(daemon.pid, SIGCONT);
    wait_until(!test_file_exists(daemon.socket));
    kill(worker, SIGCONT);
    assert_optimized(client_receive(waiting), request_for(1), MISS);
    ck_assert_int_eq(client_receive(daemon.fd).header.type, PROTOCOL_DONE);
    ck_assert_int_eq(test_wait(daemon.pid), 0);
}
END_TEST

START_TEST(system_daemon_keeps_held_modules_apart)
{
    Daemon daemon = daemon_start(TEST_ARGS("--system"));
    int other_user = connect_as_other_user(&daemon);
    ProtocolSpec spec = {.id = SEED_SPEC_ID, .size = 4, .value = 3};
    ProtocolRequest request = {
        .code = module_of(1, 20000),
        .options = encode_options((ProtocolOptions){.specs = &spec, .spec_count = 1})};
    ProtocolRequest by_ticket = {.ticket = client_ask(daemon.fd, request).result.ticket};
    ck_assert_int_eq(client_ask(other_user, by_ticket).result.status, PROTOCOL_UNKNOWN_TICKET);
    ask_and_assert(other_user, request, MISS);
    ck_assert_uint_eq(client_stat(other_user, "reused"), 0);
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
    int other_user = connect_as_other_user(&daemon);
    ask_and_assert(other_user, request, MISS);
    ck_assert_uint_eq(client_command(other_user, PROTOCOL_DENY_LIST).body.size, 0);
    const ProtocolType by_hash[] = {PROTOCOL_DENY_GET, PROTOCOL_DENY_REMOVE};
    for (int i = 0; i < TEST_COUNT(by_hash); i++) {
        denial_send(other_user, by_hash[i], request.code);
        ck_assert_int_eq(client_receive(other_user).error, PROTOCOL_NOT_FOUND);
    }
    ck_assert_int_eq(client_ask(daemon.fd, request).result.status, PROTOCOL_UNCHANGED);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(flood_cannot_evict_another_users_share)
{
    enum { OWN = 4, FLOOD = 16, SIZE = 40000 };
    Daemon daemon = daemon_start(TEST_ARGS("--system", "--max-size", "1M"));
    int other_user = connect_as_other_user(&daemon);
    for (uint32_t seed = 0; seed < OWN + FLOOD; seed++) {
        ProtocolRequest request = {.code = noisy_module_of(seed, SIZE)};
        Reply reply = client_ask(seed < OWN ? daemon.fd : other_user, request);
        ck_assert_int_eq(reply.result.status, PROTOCOL_OPTIMIZED);
    }
    client_command(other_user, PROTOCOL_FLUSH);
    ck_assert_uint_gt(client_stat(daemon.fd, "evictions"), OWN);
    for (uint32_t seed = 0; seed < OWN; seed++) {
        ask_and_assert(daemon.fd, (ProtocolRequest){.code = noisy_module_of(seed, SIZE)}, HIT);
    }
    daemon_stop(&daemon);
}
END_TEST

/* A cache with one entry and both subfolders, all open to everybody. */
static Daemon leave_loose_cache(void)
{
    Daemon daemon = daemon_start(NULL);
    ask_and_assert(daemon.fd, request_for(1), MISS);
    daemon_stop(&daemon);
    ck_assert(chdir(daemon.cache) == 0 && mkdir("denied", 0) == 0 && mkdir("warm", 0) == 0);
    test_run_ok(TEST_ARGS("chmod", "777", ".", "cache.mdb", "denied", "warm"));
    return daemon;
}

static const char *modes_in_cache(void)
{
    return test_run_ok(TEST_ARGS("stat", "-L", "--printf=%a ", ".", "cache.mdb", "denied", "warm"))
        .out.data;
}

START_TEST(loose_cache_is_made_private)
{
    Daemon daemon = leave_loose_cache();
    daemon_launch(&daemon, NULL);
    ask_and_assert(daemon.fd, request_for(1), HIT);
    ck_assert_str_eq(modes_in_cache(), "755 700 700 700 ");
    daemon_stop(&daemon);
}
END_TEST

START_TEST(cache_that_another_user_could_have_filled_is_not_used)
{
    const char *const names[] = {".", "cache.mdb", "denied", NULL};
    const char *command = test_built("spvcache");
    Daemon daemon = leave_loose_cache();
    ck_assert_int_eq(names[_i] ? chown(names[_i], OTHER_UID, OTHER_UID) : chmod(".", 01777), 0);
    TestBytes before = test_read_file("cache.mdb");
    daemon_launch(&daemon, NULL);
    ask_and_assert(daemon.fd, request_for(1), MISS);
    TestRun stats = daemon_run_cli(&daemon, 0, TEST_ARGS(command, "stats"));
    ck_assert_contains(stats.out.data, "belongs to another user");
    daemon_stop(&daemon);
    ck_assert(test_bytes_equal(before, test_read_file("cache.mdb")));
    ck_assert(names[_i] || test_contains(modes_in_cache(), "1777 777 "));
}
END_TEST

TCase *users_case(void)
{
    TCase *tests = test_case("users");
    tcase_add_checked_fixture(tests, test_become_root, NULL);
    tcase_add_test(tests, loose_cache_is_made_private);
    tcase_add_test(tests, flood_cannot_evict_another_users_share);
    tcase_add_loop_test(tests, cache_that_another_user_could_have_filled_is_not_used, 0, 4);
    tcase_add_test(tests, own_daemon_serves_nobody_else);
    tcase_add_test(tests, system_daemon_takes_connections_from_the_user_with_most);
    tcase_add_test(tests, system_daemon_keeps_entries_apart);
    tcase_add_test(tests, system_daemon_lists_and_removes_only_the_callers_entries);
    tcase_add_test(tests, system_daemon_keeps_denials_apart);
    tcase_add_test(tests, system_daemon_keeps_jobs_and_workers_apart);
    if (PLAIN_OR_FULL_ROUND) {
        tcase_add_test(tests, job_does_not_wait_for_another_users_idle_worker);
    }
    tcase_add_test(tests, stop_at_the_limit_on_connections_is_confirmed);
    tcase_add_test(tests, system_daemon_keeps_held_modules_apart);
    return tests;
}
