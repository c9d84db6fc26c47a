/* Latencies, the reasons for unchanged shaders, totals that outlast a daemon, and zeroing. */
#include "protocol/counts.h"
#include "protocol/totals.h"
#include "tests/daemon/cases.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>

static void ask_as(const Daemon *daemon, const char *application, int times)
{
    ProtocolRequest request = request_for(1);
    request.application = protocol_text(application);
    for (int i = 0; i < times; i++) {
        ck_assert_int_eq(client_ask(daemon->fd, request).result.status, PROTOCOL_OPTIMIZED);
    }
}

static ProtocolBytes totals_of(const Daemon *daemon)
{
    return client_command(daemon->fd, PROTOCOL_TOTALS).body;
}

static const char *file_of(const Daemon *daemon)
{
    return test_format("%s/stats-%u", daemon->cache, geteuid());
}

static void restart(Daemon *daemon)
{
    daemon_stop(daemon);
    daemon_launch(daemon, NULL);
}

static void kill_and_restart(Daemon *daemon)
{
    kill(daemon->pid, SIGKILL);
    test_wait(daemon->pid);
    daemon_launch(daemon, NULL);
}

START_TEST(percentiles_are_within_an_eighth)
{
    for (uint64_t time = 257; time < UINT64_C(1) << 36; time += time / 50) {
        Histogram histogram = {0};
        histogram_add(&histogram, time, 1);
        uint64_t found = histogram_percentile(&histogram, 50);
        ck_assert_uint_le(found > time ? found - time : time - found, time / 8);
    }
    Histogram histogram = {0};
    ck_assert_uint_eq(histogram_percentile(&histogram, 50), 0);
    for (int i = 0; i < HISTOGRAM_BUCKETS; i++) {
        histogram_add(&histogram, histogram_limit(i), 1);
        ck_assert_uint_eq(histogram.buckets[i], 1);
    }
    histogram = (Histogram){0};
    histogram_add(&histogram, 0, 50);
    histogram_add(&histogram, 1024, 40);
    histogram_add(&histogram, 1025, 9);
    histogram_add(&histogram, UINT64_MAX, 1);
    ck_assert_uint_eq(histogram_percentile(&histogram, 50), 288);
    ck_assert_uint_eq(histogram_percentile(&histogram, 90), 960);
    ck_assert_uint_eq(histogram_percentile(&histogram, 99), 1152);
    ck_assert_uint_eq(histogram_percentile(&histogram, 100), UINT64_C(15) << 32);
}
END_TEST

START_TEST(only_requests_that_an_application_waits_for_are_timed)
{
    enum { DELAY_US = 20000 };
    Daemon daemon = daemon_start(TEST_ARGS("--workers", "1"));
    pid_t worker = daemon_halt_new_worker(&daemon, PROTOCOL_INTERACTIVE);
    client_command(daemon.fd, PROTOCOL_ZERO);
    client_send(daemon.fd, 2, request_for(1));
    ProtocolRequest impatient = request_for(1);
    impatient.flags = PROTOCOL_NO_WAIT;
    ck_assert_int_eq(client_ask(daemon.fd, impatient).result.status, PROTOCOL_PENDING);
    impatient.flags |= PROTOCOL_NO_CODE;
    client_ask(daemon.fd, impatient);
    usleep(DELAY_US);
    kill(worker, SIGCONT);
    client_receive(daemon.fd);
    ask_as(&daemon, NULL, 2);
    client_ask(daemon.fd, warm_up_request_for(1));

    ProtocolBytes counts = client_application(daemon.fd, "");
    ck_assert(stat_number(counts, "hits") == 3 && stat_number(counts, "timed_hits") == 2);
    ck_assert(stat_number(counts, "misses") == 3 && stat_number(counts, "timed_misses") == 1);
    ck_assert_uint_eq(stat_number(counts, "unchanged_not_ready"), 1);
    ck_assert_uint_gt(stat_number(counts, "hit_p50_ns"), 0);
    uint64_t miss = stat_number(counts, "miss_sum_ns");
    ck_assert_uint_ge(miss, UINT64_C(1000) * DELAY_US);
    ck_assert_uint_ge(stat_number(counts, "miss_p99_ns"), miss - miss / 8);
    daemon_stop(&daemon);
}
END_TEST

static ProtocolRequest request_of(const char *preamble, const char *globals, const char *body)
{
    TestBytes code =
        test_assemble(test_format("OpCapability Shader\n%s\nOpMemoryModel Logical GLSL450\n"
                                  "OpEntryPoint GLCompute %%main \"main\"\n"
                                  "OpExecutionMode %%main LocalSize 1 1 1\n%s\n"
                                  "%%void = OpTypeVoid\n%%type = OpTypeFunction %%void\n"
                                  "%%main = OpFunction %%void None %%type\n%%entry = OpLabel\n%s\n"
                                  "OpReturn\nOpFunctionEnd\n",
                                  preamble, globals, body),
                      NULL);
    return (ProtocolRequest){.code = {code.data, code.size}};
}

static ProtocolRequest request_with(const char *preamble, const char *body)
{
    return request_of(preamble, "", body);
}

/* Asks for a miss and then a hit, as an application named after the counter that should rise. */
static void assert_reason(const Daemon *daemon, ProtocolRequest request, Reason reason)
{
    client_command(daemon->fd, PROTOCOL_ZERO);
    const char *label = counts_reason_label(reason);
    request.application = protocol_text(label);
    for (int i = 0; i < 2; i++) {
        Reply reply = client_ask(daemon->fd, request);
        ck_assert_msg(reply.result.reason_code == reason, "%s: %s", label, reply.text);
    }
    ProtocolBytes row = client_application(daemon->fd, label);
    for (Reason each = REASON_FIRST; each < REASON_COUNT; each++) {
        const char *name = test_format("unchanged_%s", counts_reason_label(each));
        ck_assert_msg(stat_number(row, name) == (each == reason ? 2 : 0), "%s", name);
    }
}

START_TEST(each_of_the_optimizers_reasons_has_its_counter)
{
    Daemon daemon = daemon_start(NULL);
    assert_reason(&daemon, request_with("OpCapability Kernel", ""), REASON_CAPABILITY);
    assert_reason(&daemon, request_with("OpExtension \"opcode 1 is unknown\"", ""),
                  REASON_EXTENSION);
    assert_reason(&daemon, request_with("%set = OpExtInstImport \"OpenCL.std\"", ""),
                  REASON_EXTENSION);
    assert_reason(&daemon, request_with("", "!0x0001FA00"), REASON_INSTRUCTION);

    ProtocolRequest request =
        request_with("OpExtension \"SPV_KHR_non_semantic_info\"\n"
                     "%set = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"",
                     "");
    request.options = encode_options((ProtocolOptions){.flags = PROTOCOL_KEEP_DEBUG});
    assert_reason(&daemon, request, REASON_DEBUG_INFO);
    request.options =
        encode_options((ProtocolOptions){.flags = PROTOCOL_STRIP_DEBUG, .entry = "missing"});
    assert_reason(&daemon, request, REASON_INVALID);
    request.options = (ProtocolBytes){0};
    ((uint32_t *)request.code.data)[1] = 0x00016300; /* version 1.99 */
    assert_reason(&daemon, request, REASON_VERSION);

    const char *path = test_temp_path("denied.spv");
    request = request_for(1);
    test_write_file(path, request.code.data, request.code.size);
    daemon_deny(&daemon, 0, "add", path);
    assert_reason(&daemon, request, REASON_DENIED);
    daemon_stop(&daemon);
}
END_TEST

/* Each of the group's decorations would be copied to each of its targets. */
START_TEST(a_module_that_would_grow_past_the_limit_is_too_large)
{
    const char *decorations = "OpDecorate %group RelaxedPrecision\n";
    const char *targets = " %main";
    for (int i = 0; i < 11; i++) {
        decorations = test_format("%s%s", decorations, decorations);
        targets = test_format("%s%s", targets, targets);
    }
    const char *globals = test_format("%s%%group = OpDecorationGroup\nOpGroupDecorate %%group%s",
                                      decorations, targets);
    Daemon daemon = daemon_start(NULL);
    assert_reason(&daemon, request_of("", globals, ""), REASON_TOO_LARGE);
    daemon_stop(&daemon);
}
END_TEST

/* With this mark, the pass of tests/broken deletes the OpSelect that it has made. */
START_TEST(a_pass_that_damages_a_module_is_an_optimizer_fault)
{
    const char *globals = "%bool = OpTypeBool\n%uint = OpTypeInt 32 0\n"
                          "%zero = OpConstant %uint 0\n%two = OpConstant %uint 2\n"
                          "%mark = OpConstant %uint 0x0DEAD002\n"
                          "%pointer = OpTypePointer Workgroup %uint\n"
                          "%sum = OpVariable %pointer Workgroup";
    const char *body = "%old = OpAtomicIAdd %uint %sum %two %zero %mark\n"
                       "%above = OpUGreaterThan %bool %old %mark\n"
                       "OpSelectionMerge %merge None\nOpBranchConditional %above %then %merge\n"
                       "%then = OpLabel\nOpBranch %merge\n"
                       "%merge = OpLabel\n%chosen = OpPhi %uint %two %then %old %entry\n"
                       "%new = OpAtomicIAdd %uint %sum %two %zero %chosen";
    Daemon daemon = daemon_prepare();
    daemon.program = test_built("tests/broken/spvcached");
    daemon_launch(&daemon, NULL);
    assert_reason(&daemon, request_of("", globals, body), REASON_OPTIMIZER_FAULT);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(totals_add_up_over_daemons_and_the_rest_starts_anew)
{
    Daemon daemon = daemon_start(NULL);
    ask_as(&daemon, "game", 3);
    ask_as(&daemon, "other", 1);
    ProtocolBytes before = totals_of(&daemon);
    restart(&daemon);
    ProtocolBytes after = totals_of(&daemon);
    ck_assert(after.size == before.size && memcmp(after.data, before.data, after.size) == 0);

    ask_as(&daemon, "game", 1);
    restart(&daemon);
    ask_as(&daemon, "game", 1);
    ck_assert_uint_eq(client_stat(daemon.fd, "hits"), 1);
    ck_assert_ptr_null(client_application(daemon.fd, "other").data);
    ProtocolBytes totals = totals_of(&daemon);
    ck_assert(stat_number(totals, "hits") == 5 && stat_number(totals, "timed_hits") == 5);
    ck_assert_uint_eq(stat_number(counts_find(totals, "applications").row, "hits"), 4);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(a_new_application_takes_the_row_of_the_longest_unseen)
{
    Daemon daemon = daemon_start(NULL);
    for (int i = 0; i < COUNTS_MAX_APPLICATIONS; i++) {
        ask_as(&daemon, test_format("%d", i), 1);
    }
    restart(&daemon);
    ask_as(&daemon, "new", 1);
    CountsTable *table = test_alloc(sizeof *table);
    counts_read_table(table, totals_of(&daemon));
    ck_assert_str_eq(table->rows[0].name, "new");
    ck_assert_str_eq(table->rows[COUNTS_MAX_APPLICATIONS - 1].name, "1");
    ck_assert_uint_eq(table->rows[COUNTS_MAX_APPLICATIONS].counts.counters[COUNTER_MISSES], 1);
    daemon_stop(&daemon);
}
END_TEST

static uint64_t saved_hits(const Daemon *daemon)
{
    if (!test_file_exists(file_of(daemon))) {
        return 0;
    }
    TestBytes file = test_read_file(file_of(daemon));
    ProtocolBytes saved;
    ck_assert_int_eq(totals_decode((ProtocolBytes){file.data, file.size}, &saved), TOTALS_WHOLE);
    return stat_number(saved, "hits");
}

START_TEST(totals_are_saved_while_the_daemon_runs)
{
    Daemon daemon = daemon_start_skipping(NULL);
    ask_as(&daemon, "game", 3);
    test_skip_time(daemon.pid, 10);
    wait_until(saved_hits(&daemon) == 2);
    kill_and_restart(&daemon);
    ck_assert_uint_eq(stat_number(totals_of(&daemon), "hits"), 2);
    daemon_stop(&daemon);
}
END_TEST

START_TEST(zeroing_is_on_disk_when_it_is_answered_and_spares_the_cache)
{
    enum { AT_ONCE = 3 };
    Daemon daemon = daemon_start(NULL);
    ask_as(&daemon, "game", 3);
    restart(&daemon);
    ask_as(&daemon, "game", 1);
    for (uint32_t i = 1; i <= AT_ONCE; i++) {
        client_send_command(daemon.fd, i, PROTOCOL_ZERO);
    }
    for (int i = 0; i < AT_ONCE; i++) {
        ck_assert_int_eq(client_receive(daemon.fd).header.type, PROTOCOL_DONE);
    }
    ck_assert_uint_eq(client_stat(daemon.fd, "hits"), 0);
    kill_and_restart(&daemon);
    ask_as(&daemon, "game", 1);
    ProtocolBytes totals = totals_of(&daemon);
    ck_assert(stat_number(totals, "hits") == 1 && stat_number(totals, "misses") == 0);

    ck_assert(unlink(file_of(&daemon)) == 0 && mkdir(file_of(&daemon), 0700) == 0);
    ck_assert_contains(client_command(daemon.fd, PROTOCOL_ZERO).text, "not saved: Is a directory");
    daemon_stop(&daemon);
}
END_TEST

/* The bytes of version 1, written out here so that a change of the format fails. */
static const char version_1[] = "SPVCSTAT\1\0\0\0\341\260\121\315\201\174\135\120"
                                "\2\0\14\0\115\0\0\0applications"
                                "\1\0\4\0\4\0\0\0namegame"
                                "\0\0\4\0\10\0\0\0hits\7\0\0\0\0\0\0\0"
                                "\2\0\15\0\24\0\0\0hit_histogram"
                                "\0\0\4\0\10\0\0\0"
                                "1024\7\0\0\0\0\0\0\0";

START_TEST(a_file_is_used_only_if_it_is_whole_and_of_this_version)
{
    enum { SIZE = sizeof version_1 - 1 };
    ProtocolBytes statistics;
    for (size_t i = 0; i < SIZE; i++) {
        char changed[SIZE];
        memcpy(changed, version_1, SIZE);
        changed[i] ^= 1;
        ck_assert_int_ne(totals_decode((ProtocolBytes){changed, SIZE}, &statistics), TOTALS_WHOLE);
        ck_assert_int_eq(totals_decode((ProtocolBytes){version_1, i}, &statistics), TOTALS_DAMAGED);
    }
    Daemon daemon = daemon_prepare();
    ck_assert_int_eq(mkdir(daemon.cache, 0700), 0);
    test_write_file(file_of(&daemon), version_1, SIZE);
    daemon_launch(&daemon, NULL);
    ck_assert_uint_eq(stat_number(totals_of(&daemon), "hits"), 7);
    ck_assert_uint_eq(stat_number(totals_of(&daemon), "hit_p50_ns"), 960);
    daemon_stop(&daemon);

    test_write_file(file_of(&daemon), version_1, SIZE - 1);
    daemon_launch(&daemon, NULL);
    ask_as(&daemon, "game", 2);
    ck_assert_uint_eq(stat_number(totals_of(&daemon), "hits"), 1);
    ck_assert_contains(test_read_file(daemon.log).data, "is damaged");
    daemon_stop(&daemon);

    test_write_text(file_of(&daemon), "SPVCSTAT of the future");
    daemon_launch(&daemon, NULL);
    ask_as(&daemon, "game", 1);
    daemon_stop(&daemon);
    ck_assert_str_eq(test_read_file(file_of(&daemon)).data, "SPVCSTAT of the future");
}
END_TEST

TCase *counts_case(void)
{
    TCase *tests = test_case("counts");
    tcase_add_test(tests, percentiles_are_within_an_eighth);
    tcase_add_test(tests, only_requests_that_an_application_waits_for_are_timed);
    tcase_add_test(tests, each_of_the_optimizers_reasons_has_its_counter);
    tcase_add_test(tests, a_module_that_would_grow_past_the_limit_is_too_large);
    tcase_add_test(tests, a_pass_that_damages_a_module_is_an_optimizer_fault);
    tcase_add_test(tests, totals_add_up_over_daemons_and_the_rest_starts_anew);
    tcase_add_test(tests, a_new_application_takes_the_row_of_the_longest_unseen);
    tcase_add_test(tests, totals_are_saved_while_the_daemon_runs);
    tcase_add_test(tests, zeroing_is_on_disk_when_it_is_answered_and_spares_the_cache);
    tcase_add_test(tests, a_file_is_used_only_if_it_is_whole_and_of_this_version);
    return tests;
}
