/* A pipeline that the driver has, from the originals or from our code, is not compiled again. */
#include "tests/layer/fixture.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    NO_COMPILING = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT,
    EARLY_RETURN = VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT,
};

static void compile_without_layer(Route route, uint32_t value)
{
    driver.has_cache = true;
    setenv("SPVCACHE_DISABLE", "1", 1);
    launch(NULL);
    assert_call(call_new(&app, route, NULL, value), ORIGINAL);
    unsetenv("SPVCACHE_DISABLE");
    launch(NULL);
}

START_TEST(what_the_driver_had_before_the_layer_costs_one_call_and_no_request)
{
    compile_without_layer(_i, VALUE);
    driver.calls = driver.compiles = 0;
    assert_route(_i, ORIGINAL);
    ck_assert_int_eq(driver.compiles, 0);
    ck_assert_int_eq(driver.calls, PIPELINES);
    ck_assert_uint_eq(counted(TALLY_REQUESTS), 0);
    ck_assert_uint_eq(counted(TALLY_DRIVER_HAD), PIPELINES);
    ck_assert_uint_eq(counted(TALLY_PREPROCESSED), 0);
}
END_TEST

START_TEST(a_second_launch_compiles_nothing_even_if_our_cache_was_cleared)
{
    driver.has_cache = true;
    assert_route(_i, VARIANT);
    client_command(server.fd, PROTOCOL_CLEAR);
    launch(NULL);
    assert_route(_i, VARIANT);
    ck_assert_int_eq(driver.compiles, PIPELINES);
    ck_assert_uint_eq(counted(TALLY_DRIVER_HAD), PIPELINES);
}
END_TEST

START_TEST(a_cache_with_both_forms_compiles_nothing_in_any_order)
{
    compile_without_layer(_i, VALUE);
    assert_call(call_new(&app, _i, NULL, 2 * VALUE), VARIANT);
    launch(NULL);
    for (int round = 0; round < 2; round++) {
        assert_call(call_new(&app, _i, NULL, 2 * VALUE), VARIANT);
        assert_route(_i, ORIGINAL);
    }
    ck_assert_int_eq(driver.compiles, 2 * PIPELINES);
}
END_TEST

/* The driver has only its pipeline number `known`. */
static Call *half_known_call(Route route, uint32_t known)
{
    Call *call = call_new(&app, route, NULL, VALUE);
    call->sources[(1 - known) * call->stages_each].data[1] = 2 * VALUE;
    return call;
}

START_TEST(of_one_call_only_the_missing_pipelines_are_compiled)
{
    FOR_ROUTES (route, CHAINED) {
        compile_without_layer(route, VALUE);
        int compiles = driver.compiles;
        Call *call = half_known_call(route, _i);
        call->sources[(1 - _i) * call->stages_each].data[1] += route;
        Outcome outcome = call_make(&app, call);
        ck_assert_int_eq(outcome.result, VK_SUCCESS);
        for (uint32_t i = 0; i < call->stage_count; i++)
            assert_stage(call, &outcome, i,
                         (int)(i / call->stages_each) == _i ? ORIGINAL : VARIANT);
        ck_assert_int_eq(driver.compiles, compiles + 1);
        call_free(call);
    }
}
END_TEST

START_TEST(an_early_return_leaves_no_later_pipeline)
{
    compile_without_layer(COMPUTE, VALUE);
    Call *call = half_known_call(COMPUTE, 1);
    if (_i)
        call->sources[1].data[1] = 3 * VALUE;
    call_set_flags(call, 0, NO_COMPILING | EARLY_RETURN);
    Outcome outcome = call_make(&app, call);
    ck_assert_int_eq(outcome.result, VK_PIPELINE_COMPILE_REQUIRED);
    ck_assert(!outcome.made[0] && !outcome.made[1]);
    ck_assert_int_eq(driver.compiles, PIPELINES);
    call_free(call);
}
END_TEST

START_TEST(the_application_may_ask_too_and_finds_our_code)
{
    driver.has_cache = true;
    assert_route(_i, VARIANT);
    launch(NULL);
    Call *call = call_new(&app, _i, NULL, VALUE);
    call_set_flags(call, 0, NO_COMPILING);
    *call_chain(call, 1) =
        &(PipelineFlags2){(VkStructureType)TYPE_PIPELINE_CREATE_FLAGS_2, NULL, NO_COMPILING};
    assert_call(call, VARIANT);
}
END_TEST

START_TEST(the_question_goes_into_chained_flags_and_not_into_the_compile)
{
    compile_without_layer(COMPUTE, VALUE);
    Call *call = half_known_call(COMPUTE, 0);
    *call_chain(call, 0) = *call_chain(call, 1) =
        &(PipelineFlags2){(VkStructureType)TYPE_PIPELINE_CREATE_FLAGS_2, NULL, 0};
    Outcome outcome = call_make(&app, call);
    assert_stage(call, &outcome, 0, ORIGINAL);
    assert_stage(call, &outcome, 1, VARIANT);
    call_free(call);
}
END_TEST

/* Two libraries with a stage each, linked quickly and then with optimization. */
static void build_from_libraries(void)
{
    Call *call = call_new(&app, GRAPHICS + CHAINED, NULL, VALUE);
    VkPipeline made[PIPELINES + 2];
    VkGraphicsPipelineLibraryCreateInfoEXT parts[PIPELINES];
    for (int i = 0; i < PIPELINES; i++) {
        parts[i] = (VkGraphicsPipelineLibraryCreateInfoEXT){
            VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, NULL,
            VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT << i};
        call->infos.graphics[i] =
            (VkGraphicsPipelineCreateInfo){VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                           &parts[i],
                                           VK_PIPELINE_CREATE_LIBRARY_BIT_KHR,
                                           1,
                                           &call->stages[i],
                                           .basePipelineIndex = -1};
    }
    PFN_vkCreateGraphicsPipelines create = VK(&app, CreateGraphicsPipelines);
    ck_assert(!create(app.device, (VkPipelineCache)1, PIPELINES, call->infos.graphics, NULL, made));
    VkPipelineLibraryCreateInfoKHR libraries = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                                NULL, PIPELINES, made};
    VkGraphicsPipelineCreateInfo link = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         &libraries, .basePipelineIndex = -1};
    int questions = driver.questions;
    ck_assert(!create(app.device, (VkPipelineCache)1, 1, &link, NULL, &made[PIPELINES]));
    ck_assert_int_eq(driver.questions, questions);
    link.flags = VK_PIPELINE_CREATE_LINK_TIME_OPTIMIZATION_BIT_EXT;
    ck_assert(!create(app.device, (VkPipelineCache)1, 1, &link, NULL, &made[PIPELINES + 1]));
    for (int i = 0; i < TEST_COUNT(made); i++)
        VK(&app, DestroyPipeline)(app.device, made[i], NULL);
    call_free(call);
}

START_TEST(libraries_and_their_links_are_compiled_once)
{
    driver.has_cache = true;
    if (_i) {
        setenv("SPVCACHE_DISABLE", "1", 1);
        launch(NULL);
        unsetenv("SPVCACHE_DISABLE");
    }
    build_from_libraries();
    launch(NULL);
    build_from_libraries();
    ck_assert_int_eq(driver.compiles, PIPELINES + 1);
    ck_assert_uint_eq(counted(TALLY_DRIVER_HAD), PIPELINES + 1);
    ck_assert_uint_eq(counted(TALLY_LINKED), _i ? 1 : 2);
    ck_assert_uint_eq(counted(TALLY_PREPROCESSED), _i ? 0 : 2 * PIPELINES);
}
END_TEST

START_TEST(what_was_compiled_without_a_daemon_is_found_with_one)
{
    driver.has_cache = true;
    end_server(SIGTERM);
    assert_route(GRAPHICS, ORIGINAL);
    daemon_launch(&server, NULL);
    launch(NULL);
    assert_route(GRAPHICS, ORIGINAL);
    ck_assert_int_eq(driver.compiles, PIPELINES);
}
END_TEST

static void act_like_radv(void)
{
    driver.name = "mock (RADV)";
    driver.has_cache = driver.offers_identifiers = driver.offers_feedback = true;
}

static void use_mesas_database(void)
{
    const char *folder = test_format("%s/mesa_shader_cache_db", test_temp_dir());
    test_run_ok(TEST_ARGS("mkdir", folder));
    int fd = open(test_format("%s/index", folder), O_RDONLY | O_CREAT, 0600);
    ck_assert(mmap(NULL, 1, PROT_READ, MAP_SHARED, fd, 0) != MAP_FAILED);
    close(fd);
    driver.has_cache = true;
}

static void make_small(uint32_t value)
{
    assert_call(call_new(&app, COMPUTE, "small", value), ORIGINAL);
}

START_TEST(feedback_counts_hits_and_compiles_with_no_question)
{
    act_like_radv();
    if (_i)
        use_mesas_database();
    launch(NULL);
    make_small(VALUE);
    make_small(VALUE + 1); /* one of these two is new */
    ck_assert_int_eq(driver.questions, 0);
    ck_assert_int_eq(driver.calls, 2);
    ck_assert_uint_eq(counted(TALLY_COMPILED), PIPELINES + 1);
    ck_assert_uint_eq(counted(TALLY_DRIVER_HAD), 1);

    /* Whether the driver has the originals decides what it gets. */
    assert_route(GRAPHICS, VARIANT);
    ck_assert_int_eq(driver.questions, PIPELINES);
    ck_assert_uint_eq(counted(TALLY_COMPILED), 2 * PIPELINES + 1);
}
END_TEST

START_TEST(the_applications_own_feedback_is_not_replaced)
{
    act_like_radv();
    launch(NULL);
    VkPipelineCreationFeedback own = {0};
    Call *call = call_new(&app, COMPUTE, "small", VALUE);
    *call_chain(call, 0) = &(VkPipelineCreationFeedbackCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO,
        .pPipelineCreationFeedback = &own};
    assert_call(call, ORIGINAL);
    ck_assert_uint_ne(own.flags, 0);
    ck_assert_int_eq(driver.questions, 1);
    ck_assert_uint_eq(counted(TALLY_COMPILED), PIPELINES);
}
END_TEST

START_TEST(without_feedback_slow_misses_are_rare_and_hits_are_all_counted)
{
    enum { SKIPPED = 32, MADE = PIPELINES + SKIPPED + PIPELINES };
    driver.has_cache = true;
    if (_i)
        use_mesas_database();
    for (int launches = 0; launches < 2; launches++) {
        launch(NULL);
        for (uint32_t value = 0; value < MADE; value += PIPELINES)
            make_small(value);
    }
    unsigned skipped = _i ? SKIPPED : 0;
    ck_assert_int_eq(driver.questions, 2 * MADE - skipped);
    ck_assert_uint_eq(counted(TALLY_COMPILED), MADE - skipped);
    ck_assert_uint_eq(counted(TALLY_NOT_ASKED), skipped);
    ck_assert_uint_eq(counted(TALLY_ASKING_SKIPPED), skipped);
    ck_assert_uint_eq(counted(TALLY_DRIVER_HAD), MADE);
}
END_TEST

START_TEST(skipping_questions_leaves_both_forms_in_use_and_the_application_its_answer)
{
    if (_i)
        use_mesas_database();
    else
        act_like_radv();
    compile_without_layer(COMPUTE, VALUE);
    make_small(100 * VALUE);
    assert_call(call_new(&app, COMPUTE, NULL, 2 * VALUE), VARIANT);
    int compiles = driver.compiles;
    assert_route(COMPUTE, ORIGINAL);
    Call *call = call_new(&app, COMPUTE, NULL, 2 * VALUE);
    ck_assert(call_make(&app, call).stages[0].code == shader_digest("comp", VARIANT, 2 * VALUE));
    call_free(call);

    call = call_new(&app, COMPUTE, "small", VALUE);
    call_set_flags(call, 0, NO_COMPILING | EARLY_RETURN);
    ck_assert_int_eq(call_make(&app, call).result, VK_PIPELINE_COMPILE_REQUIRED);
    ck_assert_int_eq(driver.compiles, compiles);
    call_free(call);
}
END_TEST

TCase *asking_case(void)
{
    TCase *tcase = layer_case("asking");
    tcase_add_loop_test(tcase, what_the_driver_had_before_the_layer_costs_one_call_and_no_request,
                        0, PIPELINE_ROUTES);
    tcase_add_loop_test(tcase, a_second_launch_compiles_nothing_even_if_our_cache_was_cleared, 0,
                        PIPELINE_ROUTES);
    tcase_add_loop_test(tcase, a_cache_with_both_forms_compiles_nothing_in_any_order, 0, CHAINED);
    tcase_add_loop_test(tcase, of_one_call_only_the_missing_pipelines_are_compiled, 0, PIPELINES);
    tcase_add_loop_test(tcase, an_early_return_leaves_no_later_pipeline, 0, 2);
    tcase_add_loop_test(tcase, the_application_may_ask_too_and_finds_our_code, 0, CHAINED);
    tcase_add_test(tcase, the_question_goes_into_chained_flags_and_not_into_the_compile);
    tcase_add_loop_test(tcase, libraries_and_their_links_are_compiled_once, 0, 2);
    tcase_add_test(tcase, what_was_compiled_without_a_daemon_is_found_with_one);
    tcase_add_loop_test(tcase, feedback_counts_hits_and_compiles_with_no_question, 0, 2);
    tcase_add_test(tcase, the_applications_own_feedback_is_not_replaced);
    tcase_add_loop_test(tcase, without_feedback_slow_misses_are_rare_and_hits_are_all_counted, 0,
                        2);
    tcase_add_loop_test(
        tcase, skipping_questions_leaves_both_forms_in_use_and_the_application_its_answer, 0, 2);
    return tcase;
}
