/* Ordinary calls, answered by the real daemon. */
#include "tests/lib/served.h"

#include <stdlib.h>

enum { MANY = 1500 };

START_TEST(a_miss_is_followed_by_a_hit)
{
    SpvcacheResult first = get_optimized(request_for(module));
    ck_assert_uint_eq(first.flags, 0);
    ck_assert_uint_gt(first.optimizer_nanoseconds, 0);
    ck_assert_uint_eq(get_optimized(request_for(module)).flags, SPVCACHE_HIT);
    test_assert_valid_spirv(optimized.data, optimized.size);
}

START_TEST(a_ticket_stands_for_the_code)
{
    /* Other code goes with the ticket, so only the ticket can have produced the result. */
    SpvcacheRequest request = request_for((TestBytes){"junk", 4});
    request.ticket = get_optimized(request_for(module)).ticket;
    ck_assert_uint_eq(get_optimized(request).flags, SPVCACHE_HIT);
}

START_TEST(warming_fills_the_cache_and_returns_no_code)
{
    SpvcacheRequest request = request_for(module);
    request.flags = SPVCACHE_NO_CODE | SPVCACHE_BACKGROUND;
    SpvcacheResult result = {.struct_size = sizeof result};
    spvcache_get(client, &request, &result);
    assert_original(&result, module, SPVCACHE_OPTIMIZED, "");
    ck_assert_uint_eq(result.output_size, optimized.size);
    ck_assert_uint_eq(get_optimized(request_for(module)).flags, SPVCACHE_HIT);
}

START_TEST(a_call_that_may_not_wait_gets_the_original_on_a_miss)
{
    SpvcacheRequest request = request_for(module);
    request.flags = SPVCACHE_NO_WAIT;
    SpvcacheResult result = {.struct_size = sizeof result};
    spvcache_get(client, &request, &result);
    assert_original(&result, module, SPVCACHE_PENDING, "");
    ck_assert_int_eq(result.reason_code, SPVCACHE_REASON_NOT_READY);
    get_optimized(request_for(module));
    ck_assert_uint_eq(get_optimized(request).flags, SPVCACHE_HIT);
}

/* More than a socket's buffers or one sendmsg can hold, with bad ones and bad tickets mixed in. */
START_TEST(many_requests_each_get_their_own_answer)
{
    const TestBytes cut = {module.data, module.size - 6};
    SpvcacheRequest *requests = test_alloc(MANY * sizeof *requests);
    SpvcacheResult *results = test_alloc(MANY * sizeof *results);
    results->struct_size = sizeof *results;
    for (int i = 0; i < MANY; i++) {
        requests[i] = request_for(i % 7 == 3 ? cut : module);
        requests[i].ticket.bytes[0] = i % 5 == 1;
    }
    spvcache_get_many(client, requests, results, MANY);
    for (int i = 0; i < MANY; i++) {
        if (i % 7 == 3)
            assert_original(&results[i], cut, SPVCACHE_INVALID, "word");
        else
            ck_assert_msg(is_optimized(&results[i]), "%d: %s", i, results[i].reason);
        spvcache_release(&results[i]);
    }
}

START_TEST(structures_of_a_newer_header_work_until_a_new_member_is_set)
{
    struct {
        SpvcacheRequest known;
        uint64_t added;
    } requests[] = {{request_for(module), 1}, {request_for(module), 0}};
    struct {
        SpvcacheResult known;
        uint64_t added;
    } results[] = {{.known.struct_size = sizeof results[0]}, {.added = 7}};
    requests[0].known.struct_size = sizeof requests[0];
    spvcache_get_many(client, &requests[0].known, &results[0].known, 2);
    assert_original(&results[0].known, module, SPVCACHE_FAILED, "newer library");
    ck_assert(is_optimized(&results[1].known));
    ck_assert_uint_eq(results[1].added, 0);
    spvcache_release(&results[1].known);
}

START_TEST(the_reason_is_a_number_too_if_the_caller_has_room_for_it)
{
    SpvcacheRequest request = request_for((TestBytes){"junk", 4});
    SpvcacheResult result = {.struct_size = sizeof result};
    ck_assert_int_eq(spvcache_get(client, &request, &result), SPVCACHE_INVALID);
    ck_assert_int_eq(result.reason_code, SPVCACHE_REASON_INVALID);

    result.struct_size = offsetof(SpvcacheResult, reason_code);
    result.reason_code = SPVCACHE_REASON_CRASH;
    ck_assert_int_eq(spvcache_get(client, &request, &result), SPVCACHE_INVALID);
    ck_assert_int_eq(result.reason_code, SPVCACHE_REASON_CRASH);
    ck_assert_int_eq(get_optimized(request_for(module)).reason_code, SPVCACHE_REASON_NONE);
}

START_TEST(the_manuals_example_works_with_and_without_a_daemon)
{
    const char *example = test_built("tests/lib-example");
    const char *setting = test_format("SPVCACHE_SOCKET=%s", socket_path);
    setenv("SPVCACHE_TIMEOUT_MS", TEST_PATIENT_MS, 1);
    TestRun run = test_run_with_input(TEST_ARGS("env", setting, example), module.data, module.size);
    ck_assert_str_eq(run.err.data, "");
    ck_assert(test_bytes_equal(run.out, optimized));

    run = test_run_with_input(TEST_ARGS(example), module.data, module.size);
    ck_assert_int_eq(run.status, 0);
    ck_assert_contains(run.err.data, "no daemon is running");
    ck_assert(test_bytes_equal(run.out, module));
}

void add_call_tests(TCase *tests)
{
    tcase_add_test(tests, a_miss_is_followed_by_a_hit);
    tcase_add_test(tests, a_ticket_stands_for_the_code);
    tcase_add_test(tests, warming_fills_the_cache_and_returns_no_code);
    tcase_add_test(tests, a_call_that_may_not_wait_gets_the_original_on_a_miss);
    tcase_add_test(tests, many_requests_each_get_their_own_answer);
    tcase_add_test(tests, structures_of_a_newer_header_work_until_a_new_member_is_set);
    tcase_add_test(tests, the_reason_is_a_number_too_if_the_caller_has_room_for_it);
    tcase_add_test(tests, the_manuals_example_works_with_and_without_a_daemon);
}
