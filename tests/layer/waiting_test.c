/* Misses, deadlines and a daemon that fails. A halted worker makes a job last as long as needed. */
#include "tests/layer/fixture.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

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

static bool gets_variant(void)
{
    Call *call = call_new(&app, COMPUTE, NULL, VALUE);
    Outcome outcome = call_make(&app, call);
    call_free(call);
    return outcome.stages[0].code == shader_digest("comp", VARIANT, VALUE);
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
    ck_assert_int_eq(driver.compiles, 0);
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
    uint64_t misses = server_stat("misses") + CALL_STAGES;
    assert_route(GRAPHICS + CHAINED, ORIGINAL);
    ck_assert_uint_eq(counted(TALLY_UNANSWERED), CALL_STAGES);

    wait_until(server_stat("misses") == misses);
    launch_with_timeout(WAIT_LIMIT_SECONDS * 1000);
    resume(worker);
    assert_route(GRAPHICS + CHAINED, VARIANT);
    ck_assert_uint_eq(server_stat("misses"), misses);
}
END_TEST

static bool is_answered_in_time(const char *log)
{
    test_write_text(log, "");
    assert_call(call_new(&app, COMPUTE, NULL, VALUE + PIPELINES), ORIGINAL);
    return !test_contains(test_read_file(log).data, "timed out");
}

/* A busy machine may hold up any answer, but a call that waited for the job would never get one. */
START_TEST(a_module_that_was_late_gets_no_second_deadline)
{
    const char *log = test_temp_path("log");
    setenv("SPVCACHE_LOG", log, 1);
    launch_with_timeout(SHORT_MS);
    driver.handles = HANDLES_SHARED;
    pid_t worker = halt_worker();
    VkShaderModule kept;
    ck_assert_int_eq(module_create(&app, "comp", &kept), VK_SUCCESS);
    assert_route(COMPUTE, ORIGINAL);
    wait_until(is_answered_in_time(log));
    VK(&app, DestroyShaderModule)(app.device, kept, NULL);
    resume(worker);
}
END_TEST

/* A later launch would ask the driver for neither the originals nor our code, but for a mixture. */
START_TEST(a_pipeline_with_one_stage_late_keeps_all_its_originals)
{
    assert_route(GRAPHICS, VARIANT);
    launch_with_timeout(SHORT_MS);
    pid_t worker = halt_worker();
    Call *call = call_new(&app, GRAPHICS + CHAINED, NULL, VALUE);
    call->sources[1].data[1] = call->sources[3].data[1] = 2 * VALUE;
    assert_call(call, ORIGINAL);
    resume(worker);
}
END_TEST

/* In the second pipeline. */
static Call *forbid_compiling(Call *call, bool by_chain)
{
    static const PipelineFlags2 flags = {(VkStructureType)TYPE_PIPELINE_CREATE_FLAGS_2, NULL,
                                         NO_COMPILING};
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
    ck_assert_uint_eq(counted(TALLY_UNANSWERED), counted(TALLY_REQUESTS));
    ck_assert_int_eq(driver.compiles, 0);

    /* The misses started their jobs. */
    resume(worker);
    uint64_t misses = server_stat("misses");
    FOR_ROUTES (route, PIPELINE_ROUTES)
        assert_route(route, VARIANT);
    ck_assert_uint_eq(server_stat("misses"), misses);
}
END_TEST

START_TEST(the_flags_in_the_chain_replace_those_in_the_create_info)
{
    static const PipelineFlags2 none = {(VkStructureType)TYPE_PIPELINE_CREATE_FLAGS_2, NULL, 0};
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
        Call *call = forbid_compiling(call_new(&app, route, NULL, VALUE), false);
        Outcome outcome = call_make(&app, call);
        ck_assert_int_eq(outcome.result, VK_PIPELINE_COMPILE_REQUIRED);
        ck_assert(outcome.made[0] && !outcome.made[1]);
        assert_stage(call, &outcome, 0, VARIANT);
        call_free(call);
    }
}
END_TEST

static void assert_as_without_the_layer(void)
{
    FOR_ROUTES (route, PIPELINE_ROUTES)
        assert_route(route, ORIGINAL);
}

START_TEST(without_a_daemon_nothing_changes_and_none_is_started)
{
    end_server(SIGTERM);
    assert_as_without_the_layer();
    ck_assert(!test_file_exists(server.socket));
    ck_assert_uint_eq(counted(TALLY_UNANSWERED), counted(TALLY_REQUESTS));

    daemon_launch(&server, NULL);
    launch(NULL);
    assert_route(GRAPHICS, VARIANT);
}
END_TEST

START_TEST(a_stopped_daemon_costs_one_deadline)
{
    const char *path = test_temp_path("log");
    setenv("SPVCACHE_LOG", path, 1);
    launch_with_timeout(SHORT_MS);
    kill(server.pid, SIGSTOP);
    assert_as_without_the_layer();
    /* Nor does a further device pay again. */
    VkDevice first = app.device;
    ck_assert_int_eq(app_create_device(&app, NULL, &app.device), VK_SUCCESS);
    VK(&app, DestroyDevice)(first, NULL);
    assert_as_without_the_layer();
    kill(server.pid, SIGCONT);

    /* Only the first call's requests were sent and waited for. */
    size_t given_up = 0;
    for (const char *at = test_read_file(path).data; (at = strstr(at, "is still silent")); at++)
        given_up++;
    ck_assert_uint_ge(given_up, 2 * PIPELINE_ROUTES);
    ck_assert_uint_eq(counted(TALLY_UNANSWERED), given_up + CALL_STAGES);
}
END_TEST

/* The late answer to the first request must not be taken for that of the next. */
START_TEST(a_daemon_that_was_stopped_for_a_while_is_used_again)
{
    assert_route(COMPUTE, VARIANT);
    launch_with_timeout(SHORT_MS);
    wait_until(gets_variant());
    kill(server.pid, SIGSTOP);
    assert_route(GRAPHICS, ORIGINAL);
    kill(server.pid, SIGCONT);
    wait_until(gets_variant());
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
    tcase_add_loop_test(tcase, the_stages_of_a_call_are_sent_together_and_awaited, 0,
                        PIPELINE_ROUTES);
    tcase_add_test(tcase, past_the_deadline_the_original_is_used_and_the_job_finishes);
    tcase_add_test(tcase, a_module_that_was_late_gets_no_second_deadline);
    tcase_add_test(tcase, a_pipeline_with_one_stage_late_keeps_all_its_originals);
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
