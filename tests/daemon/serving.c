/* What the daemon answers, one request at a time. */
#include "tests/daemon/cases.h"

#include <signal.h>
#include <xxhash.h>
static ProtocolRequest real_shader(void)
{
    TestBytes code = test_compile_glsl("#version 450\n"
                                       "layout(location = 0) in vec4 a;\n"
                                       "layout(location = 0) out vec4 colour;\n"
                                       "void main() {\n"
                                       "    vec4 sum = vec4(0), unused = a * a;\n"
                                       "    for (int i = 0; i < a.x; i++) sum += a;\n"
                                       "    colour = sum;\n"
                                       "}\n",
                                       "frag", NULL);
    return (ProtocolRequest){.code = {code.data, code.size}};
}

START_TEST(miss_then_hit_also_after_a_restart)
{
    Daemon daemon = daemon_start(NULL);
    ProtocolRequest request = real_shader();
    Reply miss = client_ask(daemon.fd, request);
    assert_optimized(miss, request, MISS);
    ck_assert_uint_lt(miss.result.code.size, request.code.size);
    test_assert_valid_spirv(miss.result.code.data, miss.result.code.size);
    ck_assert_uint_gt(miss.result.nanoseconds, 0);

    request.application = protocol_text("another game");
    Reply hit = client_ask(daemon.fd, request);
    assert_optimized(hit, request, HIT);
    ck_assert_uint_eq(hit.result.nanoseconds, miss.result.nanoseconds);
    ck_assert_uint_eq(client_stat(daemon.fd, "hits"), 1);
    ck_assert_uint_eq(client_stat(daemon.fd, "misses"), 1);
    ck_assert_uint_eq(client_stat(daemon.fd, "entries"), 1);
    ck_assert_uint_eq(client_stat(daemon.fd, "fallbacks"), 0);
    ck_assert_uint_ge(client_stat(daemon.fd, "bytes"), request.code.size);
    daemon_stop(&daemon);

    daemon_launch(&daemon, NULL);
    ask_and_assert(daemon.fd, request, HIT);
    assert_optimized(client_ask(daemon.fd, (ProtocolRequest){.ticket = hit.result.ticket}), request,
                     HIT);
    ck_assert_int_eq(daemon_workers(&daemon).count, 0);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(generated_modules_are_valid)
{
    ProtocolBytes module = module_of(1, 1000);
    test_assert_valid_spirv(module.data, module.size);
}
END_TEST

START_TEST(options_are_part_of_the_key)
{
    Daemon daemon = daemon_start(NULL);
    ProtocolRequest request = real_shader();
    ProtocolOptions variants[] = {{0}, {.passes = "ssa-rewrite"}, {.skip = "ssa-rewrite"}};
    for (int i = 0; i < 2 * TEST_COUNT(variants); i++) {
        request.options = encode_options(variants[i % TEST_COUNT(variants)]);
        ask_and_assert(daemon.fd, request, i < TEST_COUNT(variants) ? MISS : HIT);
    }
    daemon_stop(&daemon);
}
END_TEST

static const struct {
    ProtocolOptions options;
    const char *named;
} refused[] = {
    {{.passes = "no-such-pass"}, "no-such-pass"},
    {{.entry = "absent"}, "no entry point named 'absent'"},
    {{.entry = "m", .stage = 0x10}, "for that stage"},
    {{.stage = 0x20}, "stage without an entry point"},
    {{.flags = PROTOCOL_STRIP_DEBUG | PROTOCOL_KEEP_DEBUG}, "both stripped and kept"},
    {{.flags = 1 << 16}, "option flag"},
};

START_TEST(options_that_cannot_be_honoured_are_named)
{
    Daemon daemon = daemon_start(NULL);
    ProtocolRequest request = request_for(1);
    ask_and_assert(daemon.fd, request, MISS);
    for (int i = 0; i < TEST_COUNT(refused); i++) {
        request.options = encode_options(refused[i].options);
        Reply reply = client_ask(daemon.fd, request);
        ck_assert_int_eq(reply.result.status, PROTOCOL_INVALID);
        ck_assert_contains(reply.text, refused[i].named);
    }
    ck_assert_uint_eq(client_stat(daemon.fd, "entries"), 1);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(bad_modules_get_a_reason_and_are_not_stored)
{
    Daemon daemon = daemon_start(NULL);
    ProtocolBytes good = request_for(1).code;
    ProtocolBytes bad[] = {{0}, {good.data, 7}, protocol_text("#version 450\nvoid main() {}\n")};
    for (int i = 0; i < TEST_COUNT(bad); i++) {
        Reply reply = client_ask(daemon.fd, (ProtocolRequest){.code = bad[i]});
        ck_assert_int_eq(reply.result.status, PROTOCOL_INVALID);
        ck_assert(*reply.text && reply.result.code.size == 0);
    }
    ck_assert_uint_eq(client_stat(daemon.fd, "invalid"), TEST_COUNT(bad));
    ck_assert_uint_eq(client_stat(daemon.fd, "entries"), 0);
    ask_and_assert(daemon.fd, request_for(1), MISS);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(unchanged_module_is_cached_with_its_reason)
{
    Daemon daemon = daemon_start(NULL);
    TestBytes kernel = test_assemble("OpCapability Kernel\nOpCapability Addresses\n"
                                     "OpCapability Linkage\nOpMemoryModel Physical64 OpenCL\n",
                                     "spv1.0");
    for (unsigned flags = MISS; flags <= HIT; flags++) {
        Reply reply = client_ask(daemon.fd, (ProtocolRequest){.code = {kernel.data, kernel.size}});
        ck_assert(reply.result.status == PROTOCOL_UNCHANGED && reply.result.flags == flags);
        ck_assert_uint_eq(reply.result.code.size, 0);
        ck_assert_contains(reply.text, "Kernel");
    }
    daemon_stop(&daemon);
}
END_TEST

START_TEST(ticket_stands_for_the_module)
{
    Daemon daemon = daemon_start(NULL);
    ProtocolRequest by_code = {.code = module_of(1, 100000)};
    ProtocolRequest by_ticket = {.ticket = client_ask(daemon.fd, by_code).result.ticket};
    ck_assert(protocol_has_ticket(&by_ticket.ticket));
    assert_optimized(client_ask(daemon.fd, by_ticket), by_code, HIT);

    by_code.options = by_ticket.options = encode_options((ProtocolOptions){.skip = "cfg-cleanup"});
    assert_optimized(client_ask(daemon.fd, by_ticket), by_code, MISS);
    ask_and_assert(daemon.fd, by_code, HIT);

    for (int i = 0; i < PROTOCOL_TICKET_SIZE; i++) {
        ProtocolRequest wrong = by_ticket;
        wrong.ticket.bytes[i] ^= 0x40;
        ck_assert_int_eq(client_ask(daemon.fd, wrong).result.status, PROTOCOL_UNKNOWN_TICKET);
    }
    daemon_stop(&daemon);
}
END_TEST

START_TEST(clear_forgets_entries_and_tickets_for_good)
{
    Daemon daemon = daemon_start(NULL);
    ProtocolRequest by_ticket = {.ticket = client_ask(daemon.fd, request_for(1)).result.ticket};
    ck_assert_int_eq(client_command(daemon.fd, PROTOCOL_CLEAR).header.type, PROTOCOL_DONE);
    ck_assert_uint_eq(client_stat(daemon.fd, "entries"), 0);
    daemon_stop(&daemon);
    daemon_launch(&daemon, NULL);
    ask_and_assert(daemon.fd, request_for(2), MISS);
    ck_assert_int_eq(client_ask(daemon.fd, by_ticket).result.status, PROTOCOL_UNKNOWN_TICKET);
    ask_and_assert(daemon.fd, request_for(1), MISS);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(warm_up_fills_the_cache_without_sending_code)
{
    Daemon daemon = daemon_start(NULL);
    ProtocolRequest request = warm_up_request_for(1);
    request.flags = PROTOCOL_NO_CODE;
    ask_and_assert(daemon.fd, request, MISS);
    ask_and_assert(daemon.fd, request, HIT);
    ask_and_assert(daemon.fd, request_for(1), HIT);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(no_wait_starts_the_job_and_answers_at_once)
{
    Daemon daemon = daemon_start(NULL);
    ProtocolRequest request = request_for(1);
    request.flags = PROTOCOL_NO_WAIT;
    ck_assert_int_eq(client_ask(daemon.fd, request).result.status, PROTOCOL_PENDING);
    wait_until(client_stat(daemon.fd, "entries") == 1);
    ask_and_assert(daemon.fd, request, HIT);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(used_entry_outlasts_warm_up_beyond_the_cap)
{
    enum { MODULES = 150, MODULE_SIZE = 40000 };
    Daemon daemon = daemon_start(TEST_ARGS("--max-size", "4 MiB"));
    ck_assert_uint_eq(client_stat(daemon.fd, "max_bytes"), 4 << 20);
    ask_and_assert(daemon.fd, request_for(0), MISS);
    for (uint32_t seed = 1; seed <= MODULES; seed++) {
        ProtocolRequest request = {.flags = PROTOCOL_NO_CODE,
                                   .priority = PROTOCOL_WARM_UP,
                                   .code = noisy_module_of(seed, MODULE_SIZE)};
        ck_assert_int_eq(client_ask(daemon.fd, request).result.status, PROTOCOL_OPTIMIZED);
    }
    client_command(daemon.fd, PROTOCOL_FLUSH);
    ck_assert_uint_gt(client_stat(daemon.fd, "evictions"), 0);
    ck_assert_uint_eq(client_stat(daemon.fd, "not_stored"), 0);
    ask_and_assert(daemon.fd, request_for(0), HIT);
    ask_and_assert(daemon.fd, (ProtocolRequest){.code = module_of(1, MODULE_SIZE)}, MISS);
    daemon_stop(&daemon);
}
END_TEST

/*
 * value = value * A + B, with the high halves of A and B given. Their low halves, at bytes 128 and
 * 192, cancel XXH3's public secret, which leaves the hash to see only the sum of the high halves.
 */
static ProtocolRequest colliding_request(unsigned high_of_a, unsigned high_of_b)
{
    const char *text = test_format(
        "OpCapability Shader\n OpCapability Int64\n OpMemoryModel Logical GLSL450\n"
        "OpEntryPoint GLCompute %%main \"main\"\n OpExecutionMode %%main LocalSize 1 1 1\n"
        "%%void = OpTypeVoid\n %%long = OpTypeInt 64 0\n"
        "%%a = OpConstant %%long 0x%xe96dd4de\n"
        "%%signature = OpTypeFunction %%void\n %%pointer = OpTypePointer Workgroup %%long\n"
        "%%value = OpVariable %%pointer Workgroup\n"
        "%%b = OpConstant %%long 0x%xa4a44072\n"
        "%%main = OpFunction %%void None %%signature\n %%start = OpLabel\n"
        "%%old = OpLoad %%long %%value\n %%product = OpIMul %%long %%old %%a\n"
        "%%sum = OpIAdd %%long %%product %%b\n OpStore %%value %%sum Volatile\n"
        "OpReturn\n OpFunctionEnd\n",
        high_of_a, high_of_b);
    TestBytes module = test_assemble(text, "vulkan1.0");
    test_assert_valid_spirv(module.data, module.size);
    return (ProtocolRequest){.code = {module.data, module.size}};
}

START_TEST(modules_with_one_hash_each_get_their_own_result)
{
    ProtocolRequest pair[] = {colliding_request(1, 2), colliding_request(2, 1)};
    ck_assert(XXH128_isEqual(XXH3_128bits(pair[0].code.data, pair[0].code.size),
                             XXH3_128bits(pair[1].code.data, pair[1].code.size)));
    Daemon daemon = daemon_start(TEST_ARGS("--workers", "1"));
    pid_t worker = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    client_send(daemon.fd, 0, pair[0]);
    client_send(daemon.fd, 1, pair[1]);
    ck_assert_uint_eq(client_stat(daemon.fd, "jobs"), 2);
    kill(worker, SIGCONT);
    Reply first[2];
    for (int i = 0; i < 2; i++) {
        first[i] = client_receive(daemon.fd);
        assert_optimized(first[i], pair[i], MISS);
    }
    ck_assert_mem_ne(first[0].result.code.data, first[1].result.code.data,
                     first[0].result.code.size);

    /* While the results wait for the writer, and then from the file. */
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 2; i++) {
            ask_and_assert(daemon.fd, pair[i], HIT);
            ProtocolRequest by_ticket = {.ticket = first[i].result.ticket};
            assert_optimized(client_ask(daemon.fd, by_ticket), pair[i], HIT);
            ProtocolRequest variant = pair[i];
            variant.options = by_ticket.options =
                encode_options((ProtocolOptions){.passes = round ? "ccp" : "cfg-cleanup"});
            assert_optimized(client_ask(daemon.fd, by_ticket), variant, MISS);
        }
        client_command(daemon.fd, PROTOCOL_FLUSH);
    }
    daemon_stop(&daemon);
}
END_TEST

TCase *serving_case(void)
{
    TCase *tests = test_case("serving");
    tcase_add_test(tests, miss_then_hit_also_after_a_restart);
    tcase_add_test(tests, generated_modules_are_valid);
    tcase_add_test(tests, options_are_part_of_the_key);
    tcase_add_test(tests, options_that_cannot_be_honoured_are_named);
    tcase_add_test(tests, bad_modules_get_a_reason_and_are_not_stored);
    tcase_add_test(tests, unchanged_module_is_cached_with_its_reason);
    tcase_add_test(tests, ticket_stands_for_the_module);
    tcase_add_test(tests, clear_forgets_entries_and_tickets_for_good);
    tcase_add_test(tests, warm_up_fills_the_cache_without_sending_code);
    tcase_add_test(tests, no_wait_starts_the_job_and_answers_at_once);
    tcase_add_test(tests, used_entry_outlasts_warm_up_beyond_the_cap);
    tcase_add_test(tests, modules_with_one_hash_each_get_their_own_result);
    return tests;
}
