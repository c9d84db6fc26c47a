/* Misses, deadlines and a daemon that fails. A halted worker makes a job last as long as needed. */
#include "tests/layer/fixture.h"

#include <pthread.h>
#include <signal.h>

enum { SHORT_MS = 300 };
enum { NO_COMPILING = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT };

typedef struct Caller {
    pthread_t thread;
    Call *call;
    Outcome outcome;
} Caller;

static pid_t halt_worker(void)
{
    return daemon_halt_new_worker(&server, PROTOCOL_INTERACTIVE);
}

static void resume(pid_t worker)
{
    kill(worker, SIGCONT);
    wait_until(server_stat("jobs") == 0);
}

static bool module_is(Form form)
{
    VkShaderModule module;
    ck_assert_int_eq(module_create(&app, "comp", &module), VK_SUCCESS);
    Digest code = module_digest(module);
    VK(&app, DestroyShaderModule)(app.device, module, NULL);
    return code == shader_digest("comp", form, 0);
}

static void *make_call(void *argument)
{
    Caller *caller = argument;
    caller->outcome = call_make(&app, caller->call);
    return NULL;
}

/* Returns once the daemon has a request for every stage, none of which it can answer. */
static void start_waiting(Caller *caller)
{
    uint64_t misses = server_stat("misses") + caller->call->stage_count;
    ck_assert_int_eq(pthread_create(&caller->thread, NULL, make_call, caller), 0);
    wait_until(server_stat("misses") == misses);
    ck_assert_int_eq(driver.calls, 0);
}

static void assert_waited_for(Caller *caller, Form form)
{
    ck_assert_int_eq(pthread_join(caller->thread, NULL), 0);
    for (uint32_t i = 0; i < caller->call->stage_count; i++)
        assert_stage(caller->call, &caller->outcome, i, form);
    call_free(caller->call);
}

START_TEST(the_stages_of_a_call_are_sent_together_and_awaited)
{
    Caller caller = {.call = call_new(&app, _i, NULL, VALUE)};
    pid_t worker = halt_worker();
    start_waiting(&caller);
    resume(worker);
    assert_waited_for(&caller, VARIANT);
}
END_TEST

START_TEST(past_the_deadline_the_original_is_used_and_the_job_finishes)
{
    launch_with_timeout(SHORT_MS);
    pid_t worker = halt_worker();
    ck_assert(module_is(ORIGINAL));
    assert_route(GRAPHICS + CHAINED, ORIGINAL);
    ck_assert_uint_eq(count_status(SPVCACHE_TIMED_OUT), 1 + CALL_STAGES);

    launch_with_timeout(PATIENCE_SECONDS * 1000);
    resume(worker);
    uint64_t misses = server_stat("misses");
    ck_assert(module_is(MODULE_LEVEL));
    assert_route(GRAPHICS + CHAINED, VARIANT);
    ck_assert_uint_eq(server_stat("misses"), misses);
}
END_TEST

START_TEST(a_module_that_was_late_gets_no_second_deadline)
{
    launch_with_timeout(SHORT_MS);
    pid_t worker = halt_worker();
    Call *first = call_new(&app, COMPUTE, NULL, VALUE);
    Call *second = call_new(&app, COMPUTE, NULL, VALUE);
    size_t late = count_status(SPVCACHE_TIMED_OUT);
    assert_call(first, ORIGINAL);
    ck_assert_uint_eq(count_status(SPVCACHE_TIMED_OUT), late);
    resume(worker);
    assert_call(second, VARIANT);
}
END_TEST

static bool anything(Digest code)
{
    return code != 0;
}

/* In the second pipeline. */
static Call *forbid_compiling(Call *call, bool by_chain)
{
    static const Flags2Info flags = {TYPE_FLAGS_2, NULL, NO_COMPILING};
    if (by_chain)
        *call_chain(call, 1) = &flags;
    else
        call_set_flags(call, 1, NO_COMPILING);
    return call;
}

START_TEST(a_call_that_forbids_compiling_does_not_wait_on_a_miss)
{
    Call *calls[PIPELINE_ROUTES];
    FOR_ROUTES (route, PIPELINE_ROUTES) {
        calls[route] = forbid_compiling(call_new(&app, route, NULL, VALUE), _i);
        call_set_flags(calls[route], 0, NO_COMPILING);
    }
    pid_t worker = halt_worker();
    FOR_ROUTES (route, PIPELINE_ROUTES) {
        Outcome outcome = call_make(&app, calls[route]);
        ck_assert_int_eq(outcome.result, VK_PIPELINE_COMPILE_REQUIRED);
        ck_assert(!outcome.made[0] && !outcome.made[1]);
        call_free(calls[route]);
    }
    ck_assert_uint_gt(count_status(SPVCACHE_PENDING), 0);

    /* The misses started their jobs, and a hit needs no waiting. */
    resume(worker);
    driver.has_compiled = anything;
    FOR_ROUTES (route, PIPELINE_ROUTES)
        assert_call(forbid_compiling(call_new(&app, route, NULL, VALUE), _i), VARIANT);
}
END_TEST

START_TEST(the_flags_in_the_chain_replace_those_in_the_create_info)
{
    static const Flags2Info none = {TYPE_FLAGS_2, NULL, 0};
    Call *call = call_new(&app, COMPUTE, NULL, VALUE);
    for (uint32_t i = 0; i < PIPELINES; i++) {
        call_set_flags(call, i, NO_COMPILING);
        *call_chain(call, i) = &none;
    }
    assert_call(call, VARIANT);
}
END_TEST

START_TEST(compile_required_is_passed_on_with_the_other_pipelines_kept)
{
    FOR_ROUTES (route, PIPELINE_ROUTES) {
        assert_route(route, VARIANT);
        int calls = driver.calls;
        Call *call = forbid_compiling(call_new(&app, route, NULL, VALUE), false);
        Outcome outcome = call_make(&app, call);
        ck_assert_int_eq(outcome.result, VK_PIPELINE_COMPILE_REQUIRED);
        ck_assert(outcome.made[0] && !outcome.made[1]);
        assert_stage(call, &outcome, 0, VARIANT);
        ck_assert_int_eq(driver.calls, calls + 1);
        call_free(call);
    }
}
END_TEST

static void assert_as_without_the_layer(void)
{
    FOR_ROUTES (route, ROUTES)
        assert_route(route, ORIGINAL);
}

START_TEST(without_a_daemon_nothing_changes_and_none_is_started)
{
    end_server(SIGTERM);
    assert_as_without_the_layer();
    ck_assert(!test_file_exists(server.socket));
    ck_assert_uint_eq(count_status(SPVCACHE_TIMED_OUT), 0);

    daemon_launch(&server, NULL);
    launch(NULL);
    assert_route(GRAPHICS, VARIANT);
}
END_TEST

START_TEST(a_stopped_daemon_costs_one_deadline)
{
    launch_with_timeout(SHORT_MS);
    kill(server.pid, SIGSTOP);
    assert_as_without_the_layer();
    /* Nor does a further device pay again. */
    VkDevice first = app.device;
    ck_assert_int_eq(app_create_device(&app, NULL, &app.device), VK_SUCCESS);
    VK(&app, DestroyDevice)(first, NULL);
    assert_as_without_the_layer();
    kill(server.pid, SIGCONT);

    Journal journal = read_journal();
    size_t long_waits = 0;
    for (size_t i = 0; i < journal.count; i++)
        long_waits += journal.records[i].waited_microseconds > (SHORT_MS - 10) * 1000;
    ck_assert_uint_ge(journal.count, 2 * ROUTES);
    ck_assert_uint_eq(long_waits, 1);
}
END_TEST

/* The late answer to the first module must not be taken for that of the next. */
START_TEST(a_daemon_that_was_stopped_for_a_while_is_used_again)
{
    assert_route(COMPUTE, VARIANT);
    launch_with_timeout(SHORT_MS);
    wait_until(module_is(MODULE_LEVEL));
    kill(server.pid, SIGSTOP);
    assert_route(GRAPHICS, ORIGINAL);
    kill(server.pid, SIGCONT);
    wait_until(module_is(MODULE_LEVEL));
}
END_TEST

START_TEST(a_daemon_killed_during_a_call_costs_no_deadline)
{
    Caller caller = {.call = call_new(&app, GRAPHICS + CHAINED, NULL, VALUE)};
    pid_t worker = halt_worker();
    start_waiting(&caller);
    kill(server.pid, SIGSTOP);
    kill(worker, SIGKILL);
    end_server(SIGKILL);
    assert_waited_for(&caller, ORIGINAL);
    assert_as_without_the_layer();
}
END_TEST

/* Writing to the dead daemon's connection would raise SIGPIPE. */
START_TEST(a_daemon_that_is_replaced_between_calls_is_found_again)
{
    Call *call = call_new(&app, GRAPHICS, NULL, VALUE);
    end_server(SIGKILL);
    daemon_launch(&server, NULL);
    assert_call(call, VARIANT);
}
END_TEST

TCase *waiting_case(void)
{
    TCase *tcase = layer_case("waiting");
    tcase_add_loop_test(tcase, the_stages_of_a_call_are_sent_together_and_awaited, 0, ROUTES);
    tcase_add_test(tcase, past_the_deadline_the_original_is_used_and_the_job_finishes);
    tcase_add_test(tcase, a_module_that_was_late_gets_no_second_deadline);
    tcase_add_loop_test(tcase, a_call_that_forbids_compiling_does_not_wait_on_a_miss, 0, 2);
    tcase_add_test(tcase, the_flags_in_the_chain_replace_those_in_the_create_info);
    tcase_add_test(tcase, compile_required_is_passed_on_with_the_other_pipelines_kept);
    tcase_add_test(tcase, without_a_daemon_nothing_changes_and_none_is_started);
    tcase_add_test(tcase, a_stopped_daemon_costs_one_deadline);
    tcase_add_test(tcase, a_daemon_that_was_stopped_for_a_while_is_used_again);
    tcase_add_test(tcase, a_daemon_killed_during_a_call_costs_no_deadline);
    tcase_add_test(tcase, a_daemon_that_is_replaced_between_calls_is_found_again);
    return tcase;
}
