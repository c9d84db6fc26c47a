/* Module identifiers. The mock driver's are the digest of the code. */
#include "tests/layer/fixture.h"

#include <signal.h>
#include <string.h>

static void launch_with_identifiers(void)
{
    VkPhysicalDeviceShaderModuleIdentifierFeaturesEXT feature = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT, NULL, VK_TRUE};
    driver.has_cache = true;
    launch(&(VkBaseInStructure){TYPE_OF_THE_FUTURE, (const VkBaseInStructure *)&feature});
}

static Digest digest_in(const VkShaderModuleIdentifierEXT *identifier)
{
    Digest digest;
    ck_assert_uint_eq(identifier->identifierSize, sizeof digest);
    memcpy(&digest, identifier->identifier, sizeof digest);
    return digest;
}

START_TEST(both_queries_name_the_original_and_cost_no_request)
{
    launch_with_identifiers();
    Call *call = call_new(&app, COMPUTE, NULL, VALUE);
    VkShaderModuleIdentifierEXT name = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT};
    VK(&app, GetShaderModuleCreateInfoIdentifierEXT)(app.device, &call->sources[0].module, &name);
    ck_assert(digest_in(&name) == shader_digest("comp", ORIGINAL, 0));
    VK(&app, GetShaderModuleIdentifierEXT)(app.device, call->stages[0].module, &name);
    ck_assert(digest_in(&name) == shader_digest("comp", ORIGINAL, 0));
    ck_assert_uint_eq(counted(TALLY_REQUESTS), 0);
    assert_call(call, VARIANT);
}
END_TEST

/* The usual call with identifiers in place of its code. False if the driver would have to compile;
 * otherwise it must have found this form. */
static bool is_found(Route route, const char *shader, Form form)
{
    Call *call = call_new(&app, route % CHAINED + CHAINED, shader, VALUE);
    Digest digests[CALL_STAGES];
    VkPipelineShaderStageModuleIdentifierCreateInfoEXT identifiers[CALL_STAGES];
    for (uint32_t i = 0; i < call->stage_count; i++) {
        digests[i] = shader_digest(call->sources[i].shader, ORIGINAL, 0);
        identifiers[i] = (VkPipelineShaderStageModuleIdentifierCreateInfoEXT){
            VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT, NULL,
            sizeof *digests, (const uint8_t *)&digests[i]};
        *call_stage_chain(call, i) = &identifiers[i];
        call_set_flags(call, i % PIPELINES,
                       VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT);
    }
    Outcome outcome = call_make(&app, call);
    ck_assert(outcome.result == VK_SUCCESS || outcome.result == VK_PIPELINE_COMPILE_REQUIRED);
    for (uint32_t i = 0; outcome.result == VK_SUCCESS && i < call->stage_count; i++)
        ck_assert(outcome.stages[i].code ==
                  shader_digest(call->sources[i].shader, form, VALUE + i));
    call_free(call);
    return outcome.result == VK_SUCCESS;
}

START_TEST(an_identifier_finds_the_variant_in_this_launch_and_the_next)
{
    launch_with_identifiers();
    ck_assert(!is_found(_i, NULL, VARIANT));
    assert_route(_i, VARIANT);
    ck_assert(is_found(_i, NULL, VARIANT));
    end_server(SIGTERM);
    daemon_launch(&server, NULL);
    launch_with_identifiers();
    ck_assert(is_found(_i, NULL, VARIANT));
    ck_assert_int_eq(driver.compiles, PIPELINES);
}
END_TEST

START_TEST(it_finds_our_code_for_a_module_without_variants)
{
    launch_with_identifiers();
    assert_call(call_new(&app, COMPUTE, "plain", VALUE), PLAIN);
    launch_with_identifiers();
    ck_assert(is_found(COMPUTE, "plain", PLAIN));
}
END_TEST

START_TEST(it_finds_what_was_compiled_without_the_layer)
{
    setenv("SPVCACHE_DISABLE", "1", 1);
    launch_with_identifiers();
    assert_route(GRAPHICS, ORIGINAL);
    unsetenv("SPVCACHE_DISABLE");
    launch_with_identifiers();
    ck_assert(is_found(GRAPHICS, NULL, ORIGINAL));
    ck_assert_uint_eq(counted(TALLY_REQUESTS), 0);
}
END_TEST

START_TEST(it_does_not_find_our_code_for_a_denied_shader)
{
    launch_with_identifiers();
    assert_route(COMPUTE, VARIANT);
    daemon_deny(&server, 0, "add", shader_path("comp"));
    launch_with_identifiers();
    ck_assert(!is_found(COMPUTE, NULL, ORIGINAL));
    assert_route(COMPUTE, ORIGINAL);
    ck_assert(is_found(COMPUTE, NULL, ORIGINAL));
}
END_TEST

static void flip_a_bit_of_each_record(const char *path)
{
    enum { RECORD_SIZE = 48 };
    TestBytes file = test_read_file(path);
    for (size_t i = 0; i + RECORD_SIZE <= file.size; i += RECORD_SIZE)
        file.data[i + 1] ^= 1;
    test_write_file(path, file.data, file.size);
}

START_TEST(a_lost_record_costs_one_miss_and_no_compile)
{
    launch_with_identifiers();
    assert_route(COMPUTE, VARIANT);
    const char *path = test_format("%s/identifiers", getenv("SPVCACHE_DIR"));
    if (_i == 0)
        ck_assert_int_eq(unlink(path), 0);
    else
        flip_a_bit_of_each_record(path);
    launch_with_identifiers();
    ck_assert(!is_found(COMPUTE, NULL, VARIANT));
    assert_route(COMPUTE, VARIANT);
    launch_with_identifiers();
    ck_assert(is_found(COMPUTE, NULL, VARIANT));
    ck_assert_int_eq(driver.compiles, PIPELINES);
}
END_TEST

START_TEST(with_a_list_of_shaders_the_application_has_to_show_its_code)
{
    const char *list = test_temp_path("only");
    test_write_text(list, "");
    setenv("SPVCACHE_ONLY", list, 1);
    launch_with_identifiers();
    assert_route(COMPUTE, ORIGINAL);
    test_write_text(list, shader_name("comp"));
    launch_with_identifiers();
    ck_assert(!is_found(COMPUTE, NULL, ORIGINAL));
    assert_route(COMPUTE, VARIANT);
}
END_TEST

/* Makes a call that shows its code, and asserts that the driver had it from ours. */
static void assert_had(Call *call)
{
    int compiles = driver.compiles;
    Outcome outcome = call_make(&app, call);
    ck_assert_int_eq(outcome.result, VK_SUCCESS);
    ck_assert_int_eq(driver.compiles, compiles);
    for (uint32_t i = 0; i < call->stage_count; i++)
        ck_assert(outcome.stages[i].code ==
                  shader_digest(call->sources[i].shader, VARIANT, VALUE + i));
    call_free(call);
}

START_TEST(a_second_launch_costs_no_request_and_one_question_a_pipeline)
{
    static const Route routes[] = {COMPUTE, GRAPHICS, COMPUTE + CHAINED, GRAPHICS + CHAINED};
    driver.has_cache = driver.offers_identifiers = true;
    launch(NULL);
    assert_route(routes[_i], VARIANT);
    client_command(server.fd, PROTOCOL_CLEAR);
    uint64_t requests = counted(TALLY_REQUESTS);
    launch(NULL);
    driver.calls = 0;
    assert_had(call_new(&app, routes[_i], NULL, VALUE));
    ck_assert_int_eq(driver.calls, PIPELINES);
    ck_assert_uint_eq(counted(TALLY_REQUESTS), requests);
    ck_assert_uint_eq(counted(TALLY_PREPROCESSED), 2 * PIPELINES);

    /* After an update of the driver, the identifiers find nothing, and nor do the originals.
     * The compile follows with no third question. */
    driver_forget();
    driver.calls = 0;
    assert_route(routes[_i], VARIANT);
    ck_assert_int_eq(driver.calls, 2 * PIPELINES + 1);
}
END_TEST

START_TEST(the_rest_of_a_chain_stays_when_an_identifier_replaces_its_code)
{
    driver.has_cache = driver.offers_identifiers = true;
    launch(NULL);
    assert_route(COMPUTE + CHAINED, VARIANT);
    launch(NULL);
    Call *call = call_new(&app, COMPUTE + CHAINED, NULL, VALUE);
    call->sources[0].module.pNext = &(VkDebugUtilsObjectNameInfoEXT){
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT};
    *call_stage_chain(call, 0) = &(VkPipelineShaderStageRequiredSubgroupSizeCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        &call->sources[0].module, 32};
    DriverStage seen = call_make(&app, call).stages[0];
    ck_assert(!seen.chained && seen.named && seen.subgroup_size == 32);
    call_free(call);
}
END_TEST

static Call *retaining_call(void)
{
    Call *call = call_new(&app, GRAPHICS + CHAINED, NULL, VALUE);
    for (uint32_t i = 0; i < PIPELINES; i++)
        call_set_flags(call, i, VK_PIPELINE_CREATE_RETAIN_LINK_TIME_OPTIMIZATION_INFO_BIT_EXT);
    return call;
}

START_TEST(pipelines_whose_code_the_driver_keeps_are_given_code)
{
    driver.has_cache = driver.offers_identifiers = true;
    launch(NULL);
    for (int round = 0; round < 2; round++) {
        assert_route(RAY_KHR + CHAINED, VARIANT);
        assert_call(retaining_call(), VARIANT);
    }
}
END_TEST

START_TEST(they_cost_no_miss_in_a_second_launch_and_their_originals_are_still_found)
{
    driver.has_cache = driver.offers_identifiers = true;
    launch(NULL);
    assert_call(retaining_call(), VARIANT);
    launch(NULL);
    driver.calls = 0;
    assert_call(retaining_call(), VARIANT);
    ck_assert_int_eq(driver.calls, PIPELINES);

    driver_forget();
    setenv("SPVCACHE_DISABLE", "1", 1);
    launch(NULL);
    assert_call(retaining_call(), ORIGINAL);
    unsetenv("SPVCACHE_DISABLE");
    launch(NULL);
    assert_call(retaining_call(), ORIGINAL);
    ck_assert_int_eq(driver.compiles, 2 * PIPELINES);
    ck_assert_uint_eq(counted(TALLY_PREPROCESSED), 2 * PIPELINES);
}
END_TEST

TCase *identifiers_case(void)
{
    TCase *tcase = layer_case("identifiers");
    tcase_add_test(tcase, both_queries_name_the_original_and_cost_no_request);
    tcase_add_loop_test(tcase, an_identifier_finds_the_variant_in_this_launch_and_the_next, 0,
                        PIPELINE_ROUTES);
    tcase_add_test(tcase, it_finds_our_code_for_a_module_without_variants);
    tcase_add_test(tcase, it_finds_what_was_compiled_without_the_layer);
    tcase_add_test(tcase, it_does_not_find_our_code_for_a_denied_shader);
    tcase_add_loop_test(tcase, a_lost_record_costs_one_miss_and_no_compile, 0, 2);
    tcase_add_test(tcase, with_a_list_of_shaders_the_application_has_to_show_its_code);
    tcase_add_loop_test(tcase, a_second_launch_costs_no_request_and_one_question_a_pipeline, 0, 4);
    tcase_add_test(tcase, the_rest_of_a_chain_stays_when_an_identifier_replaces_its_code);
    tcase_add_test(tcase, pipelines_whose_code_the_driver_keeps_are_given_code);
    tcase_add_test(tcase, they_cost_no_miss_in_a_second_launch_and_their_originals_are_still_found);
    return tcase;
}
