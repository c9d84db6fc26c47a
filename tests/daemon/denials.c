/* The deny list: changed with the command, and seen from a bare client. */
#include "base/hash.h"
#include "protocol/deny.h"
#include "tests/daemon/cases.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *hash_of(ProtocolBytes code)
{
    CodeHash hash = hash_code(code.data, code.size);
    return test_format("%s", protocol_hash_text(hash.bytes).text);
}

void denial_send(int fd, ProtocolType type, ProtocolBytes module)
{
    ProtocolDenyRequest request = {0};
    memcpy(&request.hash, hash_code(module.data, module.size).bytes, sizeof request.hash);
    uint8_t frame[PROTOCOL_SMALL_BUFFER];
    ProtocolHeader header = {.type = type, .id = 1};
    client_write(fd, frame, protocol_encode_deny_request(frame, header, &request));
}

static ProtocolRequest variant_of(ProtocolRequest request)
{
    ProtocolSpec spec = {.id = SEED_SPEC_ID, .size = 4, .value = 26};
    request.options = encode_options((ProtocolOptions){.specs = &spec, .spec_count = 1});
    return request;
}

static void assert_denied(Reply reply)
{
    ck_assert_int_eq(reply.result.status, PROTOCOL_UNCHANGED);
    ck_assert_uint_eq(reply.result.code.size, 0);
    ck_assert_uint_eq(reply.result.flags & ~HIT, PROTOCOL_USER_DENIED);
    ck_assert_contains(reply.text, "denied by the user");
}

START_TEST(denial_holds_for_every_way_of_asking_until_removed)
{
    Daemon daemon = daemon_start(NULL);
    ProtocolRequest request = request_for(1);
    ProtocolRequest by_ticket = {.ticket = client_ask(daemon.fd, request).result.ticket};
    daemon_deny(&daemon, 0, "add", hash_of(request.code));
    const ProtocolRequest ways[] = {request, by_ticket, variant_of(request), variant_of(by_ticket),
                                    warm_up_request_for(1)};
    for (int i = 0; i < TEST_COUNT(ways); i++) {
        assert_denied(client_ask(daemon.fd, ways[i]));
    }
    ck_assert_uint_eq(client_stat(daemon.fd, "denied"), TEST_COUNT(ways));
    ask_and_assert(daemon.fd, request_for(2), MISS);

    daemon_deny(&daemon, 0, "remove", hash_of(request.code));
    assert_optimized(client_ask(daemon.fd, by_ticket), request, HIT);
    ask_and_assert(daemon.fd, variant_of(request), MISS);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(denial_overtakes_a_job_in_flight)
{
    Daemon daemon = daemon_start(TEST_ARGS("--workers", "1"));
    ProtocolRequest request = request_for(1);
    pid_t worker = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    if (_i) {
        kill(worker, SIGCONT);
        request = (ProtocolRequest){.ticket = client_ask(daemon.fd, request).result.ticket};
        kill(worker, SIGSTOP);
    }
    client_send(daemon.fd, 1, variant_of(request));
    ck_assert_uint_eq(client_stat(daemon.fd, "jobs"), 1);
    daemon_deny(&daemon, 0, "add", hash_of(request_for(1).code));
    client_command(daemon.fd, PROTOCOL_CLEAR); /* the ticket lapses under the job */
    kill(worker, SIGCONT);
    assert_denied(client_receive(daemon.fd));
    ck_assert_uint_eq(client_stat(daemon.fd, "denied"), 1);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(denial_and_its_original_outlast_eviction_and_a_kill)
{
    Daemon daemon = daemon_start(TEST_ARGS("--max-size", "1M"));
    ProtocolRequest request = request_for(1);
    ProtocolRequest by_ticket = {.ticket = client_ask(daemon.fd, request).result.ticket};
    daemon_deny(&daemon, 0, "add", hash_of(request.code));
    for (uint32_t seed = 2; seed < 6; seed++) {
        client_ask(daemon.fd, (ProtocolRequest){.code = noisy_module_of(seed, 200000)});
    }
    client_command(daemon.fd, PROTOCOL_FLUSH);
    ck_assert_int_eq(client_ask(daemon.fd, by_ticket).result.status, PROTOCOL_UNKNOWN_TICKET);
    kill(daemon.pid, SIGKILL);
    test_wait(daemon.pid);

    daemon_launch(&daemon, NULL);
    ck_assert_contains(daemon_deny(&daemon, 0, "list", "--json").out.data,
                       test_format("\"bytes\": %zu", request.code.size));
    assert_denied(client_ask(daemon.fd, request));
    daemon_stop(&daemon);
}
END_TEST

/* Crashes two workers on it. */
static void condemn(const Daemon *daemon, ProtocolRequest request)
{
    pid_t workers[2] = {daemon_halt_new_worker(daemon, PROTOCOL_INTERACTIVE)};
    client_send(daemon->fd, 1, request);
    ck_assert_uint_eq(client_stat(daemon->fd, "jobs"), 1);
    workers[1] = daemon_halt_new_worker(daemon, PROTOCOL_INTERACTIVE);
    for (uint64_t lost = 0; lost < 2; lost++) {
        daemon_crash_worker(workers[lost]);
        wait_until(lost == 1 || client_stat(daemon->fd, "workers_lost") == 1);
    }
    ck_assert_contains(client_receive(daemon->fd).text, "crashed twice");
}

START_TEST(failure_is_listed_written_out_and_tried_again)
{
    Daemon daemon = daemon_start(TEST_ARGS("--workers", "2"));
    ProtocolRequest request = variant_of(request_for(1));
    request.application = protocol_text("game\n\x1b[2J");
    const char *hash = hash_of(request.code);
    condemn(&daemon, request);
    ck_assert_uint_eq(client_ask(daemon.fd, request).result.flags, PROTOCOL_FALLBACK | HIT);
    ck_assert_uint_eq(client_stat(daemon.fd, "denied"), 1);

    const char *json = daemon_deny(&daemon, 0, "list", "--json").out.data;
    ck_assert_contains(json, test_format("{\"hash\": \"%s\", \"kind\": \"failure\"", hash));
    ck_assert_contains(json, "\"game\\u000a\\u001b[2J\", \"time\": \"2");
    ck_assert_contains(json, "\"options\": [\"--spec\", \"7=0x0000001a\"]");
    const char *folder = test_temp_dir();
    const char *text = daemon_deny(&daemon, 0, "list", "--out-dir", folder).out.data;
    ck_assert_contains(text, "crashed twice");
    ck_assert_contains(text, "game\\x0a\\x1b[2J\n");
    ck_assert_contains(text, " --spec 7=0x0000001a\n");
    const char *file = test_format("%s/%s.spv", folder, hash);
    TestBytes original = {(char *)request.code.data, request.code.size};
    ck_assert(test_bytes_equal(test_read_file(file), original));

    daemon_deny(&daemon, 0, "remove", test_format("%.6s", hash));
    ck_assert_str_eq(daemon_deny(&daemon, 0, "list").out.data, "");
    Reply reply = client_ask(daemon.fd, request);
    assert_optimized(reply, request, MISS);
    TestRun local = test_run_ok(
        TEST_ARGS(test_built("spvcache"), "opt", file, "-o", "-", "--spec", "7=0x0000001a"));
    TestBytes served = {(char *)reply.result.code.data, reply.result.code.size};
    ck_assert(test_bytes_equal(local.out, served));
    daemon_stop(&daemon);
}
END_TEST

START_TEST(failure_with_long_options_is_listed_as_text)
{
    Daemon daemon = daemon_start(TEST_ARGS("--workers", "2"));
    ProtocolRequest request = request_for(1);
    request.options = encode_options((ProtocolOptions){
        .flags = PROTOCOL_FREEZE, .entry = "a'$b\n", .skip = test_format("%02000d", 5)});
    condemn(&daemon, request);
    ck_assert_contains(daemon_deny(&daemon, 0, "list").out.data,
                       test_format(" --entry $'a\\x27$b\\x0a' --freeze --skip %02000d\n", 5));
    daemon_stop(&daemon);
}
END_TEST

START_TEST(bad_requests_deny_nothing)
{
    Daemon daemon = daemon_start(NULL);
    ck_assert_int_eq(client_command(daemon.fd, PROTOCOL_DENY_ADD).error, PROTOCOL_MALFORMED);
    ProtocolDenyRequest wrong_hash = {.code = request_for(1).code};
    uint8_t head[PROTOCOL_SMALL_BUFFER];
    ProtocolHeader header = {.type = PROTOCOL_DENY_ADD, .id = 1};
    client_write(daemon.fd, head, protocol_encode_deny_request(head, header, &wrong_hash));
    client_write(daemon.fd, wrong_hash.code.data, wrong_hash.code.size);
    ck_assert_int_eq(client_receive(daemon.fd).error, PROTOCOL_MALFORMED);
    Reply list = client_command(daemon.fd, PROTOCOL_DENY_LIST);
    ck_assert(list.header.type == PROTOCOL_DENIALS && list.body.size == 0);
    daemon_stop(&daemon);
}
END_TEST

static bool is_readable(int fd)
{
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 0) > 0;
}

START_TEST(requests_about_the_list_wait_at_its_limit)
{
    Daemon daemon = daemon_start(NULL);
    ProtocolRequest large = {.code = module_of(1, 8192)};
    ask_and_assert(daemon.fd, large, MISS);
    client_command(daemon.fd, PROTOCOL_FLUSH);
    /* The store must open a new file, and cannot while this test has a lease on that. */
    const char *file = test_format("%s/cache.mdb", daemon.cache);
    signal(SIGIO, SIG_IGN);
    ck_assert_int_eq(unlink(file), 0);
    int lease = open(file, O_RDWR | O_CREAT | O_EXCL, 0600);
    ck_assert_int_eq(fcntl(lease, F_SETLEASE, F_WRLCK), 0);
    denial_send(daemon.fd, PROTOCOL_DENY_ADD, large.code);
    wait_until(fcntl(lease, F_GETLEASE) != F_WRLCK);

    /* A listing counts as the largest module. The other has no body, and needs no writer. */
    const ProtocolType types[] = {PROTOCOL_DENY_LIST, PROTOCOL_DENY_GET};
    int clients[TEST_COUNT(types)];
    for (int i = 0; i < TEST_COUNT(types); i++) {
        clients[i] = client_connect(daemon.socket);
        ck_assert_int_eq(client_command(clients[i], PROTOCOL_DENY_GET).error, PROTOCOL_MALFORMED);
    }
    for (int i = 0; i < TEST_COUNT(types); i++) {
        client_send_command(clients[i], 1, types[i]);
        ask_and_assert(daemon.fd, large, HIT); /* twice, as the poll may report this one first */
        ask_and_assert(daemon.fd, large, HIT);
        ck_assert(!is_readable(clients[i]));
    }
    ck_assert(close(lease) == 0 && client_receive(daemon.fd).header.type == PROTOCOL_DONE);
    ck_assert_int_eq(client_receive(clients[0]).header.type, PROTOCOL_DENIALS);
    ck_assert_int_eq(client_receive(clients[1]).error, PROTOCOL_MALFORMED);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(only_the_system_daemon_keeps_denials_in_its_services_folder)
{
    const char *service = test_temp_dir();
    setenv("STATE_DIRECTORY", service, 1);
    Daemon daemon = daemon_start(_i ? TEST_ARGS("--system") : NULL);
    daemon_deny(&daemon, 0, "add", hash_of(request_for(1).code));
    daemon_stop(&daemon);
    ck_assert_uint_eq(test_find_files(service, test_format("-%u", geteuid())).count, _i);
}
END_TEST

START_TEST(originals_past_the_limit_are_not_kept)
{
    enum { LIMIT = 256 << 20, RECORD_SIZE = 544 };
    ProtocolBytes modules[] = {request_for(1).code, request_for(2).code};
    Daemon daemon = daemon_prepare();
    const char *large = test_format("%s/denied/%032d-%u", daemon.cache, 0, geteuid());
    test_run_ok(TEST_ARGS("install", "-D", "/dev/null", large));
    ck_assert_int_eq(truncate(large, RECORD_SIZE + LIMIT - (off_t)modules[0].size), 0);
    daemon_launch(&daemon, NULL);
    for (int i = 0; i < TEST_COUNT(modules); i++) {
        ProtocolRequest request = {.code = modules[i]};
        ask_and_assert(daemon.fd, request, MISS);
        denial_send(daemon.fd, PROTOCOL_DENY_ADD, modules[i]);
        ck_assert_int_eq(client_receive(daemon.fd).header.type, PROTOCOL_DONE);
        assert_denied(client_ask(daemon.fd, request));
        const char *file =
            test_format("%s/denied/%s-%u", daemon.cache, hash_of(modules[i]), geteuid());
        ck_assert_uint_eq(test_read_file(file).size, RECORD_SIZE + (i == 0 ? modules[i].size : 0));
    }
    daemon_stop(&daemon);
}
END_TEST

TCase *denials_case(void)
{
    TCase *tests = test_case("denials");
    tcase_add_test(tests, denial_holds_for_every_way_of_asking_until_removed);
    tcase_add_loop_test(tests, denial_overtakes_a_job_in_flight, 0, 2);
    tcase_add_test(tests, denial_and_its_original_outlast_eviction_and_a_kill);
    tcase_add_test(tests, failure_is_listed_written_out_and_tried_again);
    tcase_add_test(tests, failure_with_long_options_is_listed_as_text);
    tcase_add_loop_test(tests, only_the_system_daemon_keeps_denials_in_its_services_folder, 0, 2);
    tcase_add_test(tests, bad_requests_deny_nothing);
    if (PLAIN_OR_FULL_ROUND) {
        tcase_add_test(tests, requests_about_the_list_wait_at_its_limit);
        tcase_add_test(tests, originals_past_the_limit_are_not_kept);
    }
    return tests;
}
