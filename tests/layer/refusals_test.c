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

START_TEST(a_refused_module_of_a_variant_costs_only_that_stage)
{
    refused = shader_digest("frag", VARIANT, VALUE + 1);
    driver.refuses_module = is_refused;
    Call *call = call_new(&app, GRAPHICS, NULL, VALUE);
    Outcome outcome = call_make(&app, call);
    ck_assert_int_eq(outcome.result, VK_SUCCESS);
    for (uint32_t i = 0; i < CALL_STAGES; i++)
        assert_stage(call, &outcome, i, i == 1 ? MODULE_LEVEL : VARIANT);
    call_free(call);
}
END_TEST

START_TEST(a_refused_pipeline_is_made_from_the_originals)
{
    driver.refuses_pipeline = is_not_original;
    driver.refusal = errors[_i];
    FOR_ROUTES (route, ROUTES)
        assert_route(route, ORIGINAL);
}
END_TEST

/* Drivers mostly look at a module only when it goes into a pipeline. */
START_TEST(so_is_one_whose_modules_have_no_variants)
{
    driver.refuses_pipeline = is_not_original;
    FOR_ROUTES (route, ROUTES)
        assert_call(call_new(&app, route, "plain", VALUE), ORIGINAL);
}
END_TEST

START_TEST(so_is_one_on_a_device_with_identifiers)
{
    launch(&(VkPhysicalDeviceShaderModuleIdentifierFeaturesEXT){
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT, NULL, VK_TRUE});
    driver.refuses_pipeline = is_not_original;
    FOR_ROUTES (route, ROUTES)
        assert_route(route, ORIGINAL);
}
END_TEST

START_TEST(the_pipelines_made_beside_a_refused_one_do_not_leak)
{
    driver.refuses_pipeline = is_refused;
    int live = driver.live;
    FOR_ROUTES (route, ROUTES) {
        Call *call = call_new(&app, route, NULL, VALUE);
        uint32_t last = call->stage_count - 1;
        refused = shader_digest(call->sources[last].shader, VARIANT, VALUE + last);
        call->allocator = &allocator;
        Outcome outcome = call_make(&app, call);
        ck_assert_msg(outcome.result == VK_SUCCESS, "route %d", route);
        ck_assert(outcome.made[0] && outcome.made[1]);
        assert_stage(call, &outcome, last, ORIGINAL);
        ck_assert_int_eq(driver.live, live);
        call_free(call);
    }
}
END_TEST

START_TEST(an_error_that_the_original_also_gets_is_returned)
{
    driver.refuses_pipeline = everything;
    FOR_ROUTES (route, ROUTES) {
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
    tcase_add_test(tcase, a_refused_module_of_a_variant_costs_only_that_stage);
    tcase_add_loop_test(tcase, a_refused_pipeline_is_made_from_the_originals, 0,
                        TEST_COUNT(errors));
    tcase_add_test(tcase, so_is_one_whose_modules_have_no_variants);
    tcase_add_test(tcase, so_is_one_on_a_device_with_identifiers);
    tcase_add_test(tcase, the_pipelines_made_beside_a_refused_one_do_not_leak);
    tcase_add_test(tcase, an_error_that_the_original_also_gets_is_returned);
    tcase_add_test(tcase, a_refused_device_is_reported);
    return tcase;
}
