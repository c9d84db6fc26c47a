/* Statistics by application, on the wire and as `spvcache stats` shows them. */
#include "protocol/counts.h"
#include "tests/daemon/cases.h"

static Reply ask_as(int fd, const char *application, ProtocolRequest request)
{
    request.application = protocol_text(application);
    return client_ask(fd, request);
}

START_TEST(each_application_has_its_own_counts)
{
    Daemon daemon = daemon_start(NULL);
    ProtocolRequest request = request_for(1);
    ProtocolResult first = ask_as(daemon.fd, "one", request).result;
    ask_as(daemon.fd, "two", request);
    ask_as(daemon.fd, "two", (ProtocolRequest){.ticket = first.ticket});
    request.flags = PROTOCOL_NO_CODE;
    ask_as(daemon.fd, "two", request);

    ProtocolBytes one = client_application(daemon.fd, "one");
    ProtocolBytes two = client_application(daemon.fd, "two");
    ck_assert(stat_number(one, "misses") == 1 && stat_number(one, "hits") == 0);
    ck_assert(stat_number(two, "misses") == 0 && stat_number(two, "hits") == 3);
    ck_assert(stat_number(one, "optimized") == 1 && stat_number(two, "optimized") == 0);
    ck_assert_uint_eq(stat_number(one, "in_bytes"), request.code.size);
    ck_assert_uint_eq(stat_number(two, "in_bytes"), 2 * request.code.size);
    ck_assert_uint_eq(stat_number(two, "out_bytes"), 2 * first.code.size);
    ck_assert_uint_eq(client_stat(daemon.fd, "out_bytes"), 3 * first.code.size);
    ck_assert_ptr_null(client_application(daemon.fd, "").data);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(names_past_the_limit_share_a_row_with_the_nameless)
{
    Daemon daemon = daemon_start(NULL);
    ask_as(daemon.fd, NULL, request_for(1));
    for (int i = 0; i < COUNTS_MAX_APPLICATIONS + 5; i++) {
        ask_as(daemon.fd, test_format("%d", i), request_for(1));
    }
    ask_as(daemon.fd, "0", request_for(1));
    ProtocolBytes others = client_application(daemon.fd, "");
    ck_assert(stat_number(others, "misses") == 1 && stat_number(others, "hits") == 5);
    ck_assert_uint_eq(stat_number(client_application(daemon.fd, "0"), "hits"), 2);
    ck_assert_uint_eq(client_stat(daemon.fd, "hits"), COUNTS_MAX_APPLICATIONS + 6);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(names_stay_text_in_json_and_on_a_terminal)
{
    Daemon daemon = daemon_start(NULL);
    TestBytes sample = test_read_file(test_built("tests/sample.spv"));
    ProtocolRequest request = {.code = {sample.data, sample.size}};
    size_t saved = sample.size - ask_as(daemon.fd, "a\"\n\x1b[2J\xff", request).result.code.size;
    ask_as(daemon.fd, NULL, request);
    const char *setting = test_format("SPVCACHE_SOCKET=%s", daemon.socket);
    const char *command = test_built("spvcache");

    const char *table = test_run_ok(TEST_ARGS("env", setting, command, "stats")).out.data;
    ck_assert_contains(table, "  a\"\\x0a\\x1b[2J\\xff\n");
    ck_assert_contains(table, "  (others)\n");
    TestRun metrics = test_run_ok(TEST_ARGS("env", setting, command, "stats", "--prometheus"));
    ck_assert_contains(metrics.out.data, "{application=\"a\\\"%0A%1B[2J%FF\",result=\"miss\"} 1\n");
    TestBytes json = test_run_ok(TEST_ARGS("env", setting, command, "stats", "--json")).out;
    const char *script = "import json, sys\n"
                         "for row in json.load(sys.stdin)['applications']:\n"
                         "    print(ascii(row['name']), row['hits'], row['bytes_saved'])";
    TestRun run = test_run_with_input(TEST_ARGS("python3", "-c", script), json.data, json.size);
    ck_assert_str_eq(run.out.data,
                     test_format("'a\"\\n\\x1b[2J\\ufffd' 0 %zu\n'' 1 %zu\n", saved, saved));
    daemon_stop(&daemon);
}
END_TEST

START_TEST(entry_point_names_stay_text_too)
{
    Daemon daemon = daemon_start(NULL);
    const char *name = "a\"\n\x1b[2J";
    const char *command[] = {test_built("spvcache"),
                             "get",
                             test_built("tests/sample.spv"),
                             "--entry",
                             name,
                             "-o",
                             test_temp_path("out.spv"),
                             "--json",
                             NULL};
    ck_assert_contains(daemon_run_cli(&daemon, 1, command).out.data, "'a\\\"\\u000a\\u001b[2J'");
    command[TEST_COUNT(command) - 2] = NULL;
    ck_assert_contains(daemon_run_cli(&daemon, 1, command).err.data, "'a\"\\x0a\\x1b[2J'\n");
    daemon_stop(&daemon);
}
END_TEST

TCase *applications_case(void)
{
    TCase *tests = test_case("applications");
    tcase_add_test(tests, each_application_has_its_own_counts);
    tcase_add_test(tests, names_past_the_limit_share_a_row_with_the_nameless);
    tcase_add_test(tests, names_stay_text_in_json_and_on_a_terminal);
    tcase_add_test(tests, entry_point_names_stay_text_too);
    return tests;
}
