/* Module identifiers and pipeline keys. The mock driver's are the digest of the code. */
#include "tests/layer/fixture.h"

#include <signal.h>
#include <string.h>

static void launch_with_identifiers(VkBool32 enabled)
{
    VkPhysicalDeviceShaderModuleIdentifierFeaturesEXT feature = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT, NULL, enabled};
    launch(&(VkBaseInStructure){TYPE_OF_THE_FUTURE, (const VkBaseInStructure *)&feature});
}

static Digest digest_in(const VkShaderModuleIdentifierEXT *identifier)
{
    Digest digest;
    ck_assert_uint_eq(identifier->identifierSize, sizeof digest);
    memcpy(&digest, identifier->identifier, sizeof digest);
    return digest;
}

static VkShaderModuleCreateInfo info_of(const char *shader, const void *chain)
{
    TestBytes code = shader_bytes(shader, ORIGINAL, 0);
    return (VkShaderModuleCreateInfo){VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, chain, 0,
                                      code.size, (const uint32_t *)code.data};
}

static Digest identify_code(const char *shader, const void *chain)
{
    VkShaderModuleCreateInfo info = info_of(shader, chain);
    VkShaderModuleIdentifierEXT identifier = {.sType =
                                                  VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT};
    VK(&app, GetShaderModuleCreateInfoIdentifierEXT)(app.device, &info, &identifier);
    return digest_in(&identifier);
}

static Digest identify_module(const char *shader, const void *chain)
{
    VkShaderModuleCreateInfo info = info_of(shader, chain);
    VkShaderModule module;
    ck_assert_int_eq(VK(&app, CreateShaderModule)(app.device, &info, NULL, &module), VK_SUCCESS);
    VkShaderModuleIdentifierEXT identifier = {.sType =
                                                  VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT};
    VK(&app, GetShaderModuleIdentifierEXT)(app.device, module, &identifier);
    VK(&app, DestroyShaderModule)(app.device, module, NULL);
    return digest_in(&identifier);
}

static Digest identify(bool by_code, const char *shader)
{
    return by_code ? identify_code(shader, NULL) : identify_module(shader, NULL);
}

START_TEST(both_queries_name_the_optimized_module)
{
    launch_with_identifiers(VK_TRUE);
    ck_assert(identify_code("vert", NULL) == shader_digest("vert", MODULE_LEVEL, 0));
    ck_assert(identify_module("vert", NULL) == shader_digest("vert", MODULE_LEVEL, 0));
    ck_assert(identify_module("frag", NULL) == shader_digest("frag", MODULE_LEVEL, 0));
    ck_assert(identify_code("frag", NULL) == shader_digest("frag", MODULE_LEVEL, 0));
}
END_TEST

START_TEST(both_queries_name_the_original_of_a_shader_that_is_not_selected)
{
    setenv("SPVCACHE_ONLY", test_temp_path("absent"), 1);
    launch_with_identifiers(VK_TRUE);
    ck_assert(identify_code("vert", NULL) == shader_digest("vert", ORIGINAL, 0));
    ck_assert(identify_module("vert", NULL) == shader_digest("vert", ORIGINAL, 0));
}
END_TEST

START_TEST(a_query_with_an_unknown_structure_names_the_original)
{
    launch_with_identifiers(VK_TRUE);
    const VkBaseInStructure unknown = {TYPE_OF_THE_FUTURE, NULL};
    /* Before and after the same code has had an answer without that structure. */
    for (int round = 0; round < 2; round++) {
        ck_assert(identify_code("vert", &unknown) == shader_digest("vert", ORIGINAL, 0));
        ck_assert(identify_module("vert", &unknown) == shader_digest("vert", ORIGINAL, 0));
        ck_assert(identify_module("vert", NULL) == shader_digest("vert", MODULE_LEVEL, 0));
    }
}
END_TEST

START_TEST(both_queries_agree_although_the_first_missed_its_deadline)
{
    setenv("SPVCACHE_TIMEOUT_MS", "200", 1);
    launch_with_identifiers(VK_TRUE);
    pid_t worker = daemon_halt_new_worker(&server, PROTOCOL_INTERACTIVE);
    Digest late = identify(_i, "vert");
    ck_assert(late == shader_digest("vert", ORIGINAL, 0));
    kill(worker, SIGCONT);
    wait_until(server_stat("optimized") == 2);
    ck_assert(late == identify(!_i, "vert"));

    /* A pipeline made from the code must be the one that the identifier finds. */
    FOR_ROUTES (route, CHAINED)
        assert_call(call_new(&app, route + CHAINED, "vert", VALUE), ORIGINAL);
}
END_TEST

START_TEST(both_queries_agree_on_a_module_that_the_driver_refused)
{
    launch_with_identifiers(VK_TRUE);
    driver.refuses_module = is_not_original;
    ck_assert(identify_module("vert", NULL) == shader_digest("vert", ORIGINAL, 0));
    ck_assert(identify_code("vert", NULL) == shader_digest("vert", ORIGINAL, 0));
}
END_TEST

START_TEST(both_queries_agree_although_the_daemon_dies_between_them)
{
    launch_with_identifiers(VK_TRUE);
    Digest first = identify(_i, "vert");
    ck_assert(first == shader_digest("vert", MODULE_LEVEL, 0));
    end_server(SIGKILL);
    ck_assert(identify(!_i, "vert") == first);
    ck_assert(identify(_i, "vert") == first);
    ck_assert(identify(_i, "frag") == shader_digest("frag", ORIGINAL, 0));
}
END_TEST

START_TEST(both_queries_agree_although_the_driver_refuses_the_module_after_the_first)
{
    launch_with_identifiers(VK_TRUE);
    driver.refuses_module = is_not_original;
    Digest first = identify_code("vert", NULL);
    ck_assert(first == shader_digest("vert", MODULE_LEVEL, 0));
    ck_assert(identify_module("vert", NULL) == first);
}
END_TEST

START_TEST(a_device_with_identifiers_gets_no_variants)
{
    launch_with_identifiers(VK_TRUE);
    FOR_ROUTES (route, PIPELINE_ROUTES)
        assert_route(route, MODULE_LEVEL);
    launch_with_identifiers(VK_FALSE);
    assert_route(COMPUTE, VARIANT);
}
END_TEST

static bool is_optimized_compute(Digest code)
{
    return code == shader_digest("comp", MODULE_LEVEL, 0);
}

START_TEST(a_stage_with_only_an_identifier_is_the_drivers_to_find)
{
    launch_with_identifiers(VK_TRUE);
    Digest digest = identify_code("comp", NULL);
    VkPipelineShaderStageModuleIdentifierCreateInfoEXT identifier = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT, NULL,
        sizeof digest, (const uint8_t *)&digest};
    driver.has_compiled = _i ? is_optimized_compute : NULL;
    Call *call = call_new(&app, COMPUTE + CHAINED, NULL, VALUE);
    for (uint32_t i = 0; i < PIPELINES; i++) {
        *call_stage_chain(call, i) = &identifier;
        call_set_flags(call, i, VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT);
    }
    ck_assert_int_eq(call_make(&app, call).result, _i ? VK_SUCCESS : VK_PIPELINE_COMPILE_REQUIRED);
    ck_assert_int_eq(driver.calls, 1);
    call_free(call);
}
END_TEST

START_TEST(pipeline_keys_and_binaries_are_those_of_what_creation_gets)
{
    GetKey get_key = (GetKey)app_function(&app, "vkGetPipelineKeyKHR");
    CreateBinaries create = (CreateBinaries)app_function(&app, "vkCreatePipelineBinariesKHR");
    static const Route routes[] = {GRAPHICS, COMPUTE, GRAPHICS + CHAINED, COMPUTE + CHAINED};
    Digest key, binaries;
    for (int i = 0; i < TEST_COUNT(routes); i++) {
        Call *call = call_new(&app, routes[i], NULL, VALUE);
        VkBaseInStructure info = {TYPE_ANY_PIPELINE, (const void *)&call->infos};
        BinarySource source = {TYPE_BINARY_SOURCE, .pPipelineCreateInfo = &info};
        ck_assert_int_eq(get_key(app.device, &info, &key), VK_SUCCESS);
        ck_assert_int_eq(create(app.device, &source, NULL, &binaries), VK_SUCCESS);
        ck_assert(key == assert_call(call, VARIANT).stages[0].code && binaries == key);
    }
    ck_assert(get_key(app.device, NULL, &key) == VK_SUCCESS && key == 0);
    BinarySource from_pipeline = {TYPE_BINARY_SOURCE, .pipeline = (VkPipeline)1};
    ck_assert(create(app.device, &from_pipeline, NULL, &binaries) == VK_SUCCESS && binaries == 0);
}
END_TEST

TCase *identifiers_case(void)
{
    TCase *tcase = layer_case("identifiers");
    tcase_add_test(tcase, both_queries_name_the_optimized_module);
    tcase_add_test(tcase, both_queries_name_the_original_of_a_shader_that_is_not_selected);
    tcase_add_test(tcase, a_query_with_an_unknown_structure_names_the_original);
    tcase_add_loop_test(tcase, both_queries_agree_although_the_first_missed_its_deadline, 0, 2);
    tcase_add_test(tcase, both_queries_agree_on_a_module_that_the_driver_refused);
    tcase_add_loop_test(tcase, both_queries_agree_although_the_daemon_dies_between_them, 0, 2);
    tcase_add_test(tcase,
                   both_queries_agree_although_the_driver_refuses_the_module_after_the_first);
    tcase_add_test(tcase, a_device_with_identifiers_gets_no_variants);
    tcase_add_loop_test(tcase, a_stage_with_only_an_identifier_is_the_drivers_to_find, 0, 2);
    tcase_add_test(tcase, pipeline_keys_and_binaries_are_those_of_what_creation_gets);
    return tcase;
}
