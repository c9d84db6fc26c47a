/* A driver that refuses what the layer gives it. The fixture checks that no object is left over. */
#include "tests/layer/fixture.h"

static const VkResult errors[] = {VK_ERROR_INVALID_SHADER_NV, VK_ERROR_UNKNOWN,
                                  VK_ERROR_OUT_OF_HOST_MEMORY, VK_ERROR_INITIALIZATION_FAILED};

/* The mock driver checks that whatever is made with it is destroyed with it. */
static const VkAllocationCallbacks allocator = {.pUserData = &driver};

static Digest refused;

static bool is_refused(Digest code)
{
    return code == refused;
}

static bool everything(Digest code)
{
    return code != 0;
}

START_TEST(a_refused_module_is_made_from_the_original)
{
    driver.refuses_module = is_not_original;
    for (int i = 0; i < TEST_COUNT(errors); i++) {
        driver.refusal = errors[i];
        FOR_ROUTES (route, CHAINED)
            assert_route(route, ORIGINAL);
    }
}
END_TEST

START_TEST(a_refused_module_of_a_variant_costs_only_that_pipeline)
{
    refused = shader_digest("frag", VARIANT, VALUE + 1);
    driver.refuses_module = is_refused;
    Call *call = call_new(&app, GRAPHICS, NULL, VALUE);
    Outcome outcome = call_make(&app, call);
    ck_assert_int_eq(outcome.result, VK_SUCCESS);
    for (uint32_t i = 0; i < CALL_STAGES; i++)
        assert_stage(call, &outcome, i, i < MAX_STAGES ? ORIGINAL : VARIANT);
    call_free(call);
}
END_TEST

START_TEST(a_refused_pipeline_is_made_from_the_originals)
{
    driver.refuses_pipeline = is_not_original;
    driver.refusal = errors[_i];
    FOR_ROUTES (route, PIPELINE_ROUTES)
        assert_route(route, ORIGINAL);
}
END_TEST

/* Drivers mostly look at a module only when it goes into a pipeline. */
START_TEST(so_is_one_whose_modules_have_no_variants)
{
    driver.refuses_pipeline = is_not_original;
    FOR_ROUTES (route, PIPELINE_ROUTES)
        assert_call(call_new(&app, route, "plain", VALUE), ORIGINAL);
}
END_TEST

START_TEST(so_is_a_library)
{
    static const VkGraphicsPipelineLibraryCreateInfoEXT parts = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, NULL,
        VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
            VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT};
    driver.refuses_pipeline = is_not_original;
    Call *call = call_new(&app, GRAPHICS, NULL, VALUE);
    call_set_flags(call, 0, VK_PIPELINE_CREATE_LIBRARY_BIT_KHR);
    *call_chain(call, 0) = &parts;
    assert_call(call, ORIGINAL);
}
END_TEST

START_TEST(the_pipelines_made_beside_a_refused_one_do_not_leak)
{
    driver.refuses_pipeline = is_refused;
    int live = driver.live;
    FOR_ROUTES (route, PIPELINE_ROUTES) {
        Call *call = call_new(&app, route, NULL, VALUE);
        uint32_t last = call->stage_count - 1;
        refused = shader_digest(call->sources[last].shader, VARIANT, VALUE + last);
        call->allocator = &allocator;
        Outcome outcome = call_make(&app, call);
        ck_assert_msg(outcome.result == VK_SUCCESS, "route %d", route);
        ck_assert(outcome.made[0] && outcome.made[1]);
        assert_stage(call, &outcome, 0, VARIANT);
        assert_stage(call, &outcome, last, ORIGINAL);
        ck_assert_int_eq(driver.live, live);
        call_free(call);
    }
}
END_TEST

START_TEST(an_error_that_the_original_also_gets_is_returned)
{
    driver.refuses_pipeline = everything;
    FOR_ROUTES (route, PIPELINE_ROUTES) {
        Call *call = call_new(&app, route, NULL, VALUE);
        Outcome outcome = call_make(&app, call);
        ck_assert_int_eq(outcome.result, driver.refusal);
        ck_assert(!outcome.made[0] && !outcome.made[1]);
        call_free(call);
    }
    driver.refuses_module = everything;
    VkShaderModule module;
    ck_assert_int_eq(module_create(&app, "comp", &module), driver.refusal);
}
END_TEST

#define OPERATION ((VkDeferredOperationKHR)0xdefe)

/* A program may join an operation that is complete, and ask for its result again. */
static void assert_operation_gives(VkResult expected)
{
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(VK(&app, DeferredOperationJoinKHR)(app.device, OPERATION), VK_SUCCESS);
        ck_assert_int_eq(VK(&app, GetDeferredOperationResultKHR)(app.device, OPERATION), expected);
    }
}

static void defer_pipeline(DriverFilter *refuses, VkResult expected)
{
    driver.refuses_pipeline = refuses;
    Call *call = call_new(&app, RAY_DEFERRED + CHAINED, NULL, VALUE);
    VkPipeline made;
    ck_assert_int_eq(VK(&app, CreateRayTracingPipelinesKHR)(app.device, OPERATION,
                                                            (VkPipelineCache)1, 1,
                                                            call->infos.ray_khr, NULL, &made),
                     VK_OPERATION_DEFERRED_KHR);
    assert_operation_gives(expected);
    ck_assert_int_eq(made != VK_NULL_HANDLE, expected == VK_SUCCESS);
    VK(&app, DestroyPipeline)(app.device, made, NULL);
    call_free(call);
}

START_TEST(a_second_try_hides_no_later_error_of_its_deferred_operation)
{
    defer_pipeline(is_not_original, VK_SUCCESS);
    ck_assert_int_eq(driver.calls - driver.questions, 2);
    VkCopyAccelerationStructureInfoKHR copy = {
        .sType = VK_STRUCTURE_TYPE_COPY_ACCELERATION_STRUCTURE_INFO_KHR};
    ck_assert_int_eq(VK(&app, CopyAccelerationStructureKHR)(app.device, OPERATION, &copy),
                     VK_OPERATION_DEFERRED_KHR);
    assert_operation_gives(driver.refusal);

    defer_pipeline(is_not_original, VK_SUCCESS);
    defer_pipeline(everything, driver.refusal);
    VK(&app, DestroyDeferredOperationKHR)(app.device, OPERATION, NULL);
}
END_TEST

START_TEST(a_refused_device_is_reported)
{
    driver.device_result = VK_ERROR_FEATURE_NOT_PRESENT;
    VkDevice device;
    ck_assert_int_eq(app_create_device(&app, NULL, &device), VK_ERROR_FEATURE_NOT_PRESENT);
    assert_route(COMPUTE, VARIANT);
}
END_TEST

TCase *refusals_case(void)
{
    TCase *tcase = layer_case("refusals");
    tcase_add_test(tcase, a_refused_module_is_made_from_the_original);
    tcase_add_test(tcase, a_refused_module_of_a_variant_costs_only_that_pipeline);
    tcase_add_loop_test(tcase, a_refused_pipeline_is_made_from_the_originals, 0,
                        TEST_COUNT(errors));
    tcase_add_test(tcase, so_is_one_whose_modules_have_no_variants);
    tcase_add_test(tcase, so_is_a_library);
    tcase_add_test(tcase, the_pipelines_made_beside_a_refused_one_do_not_leak);
    tcase_add_test(tcase, an_error_that_the_original_also_gets_is_returned);
    tcase_add_test(tcase, a_second_try_hides_no_later_error_of_its_deferred_operation);
    tcase_add_test(tcase, a_refused_device_is_reported);
    return tcase;
}
