/* Every way that SPIR-V reaches a driver, and which bytes arrive. */
#include "tests/layer/fixture.h"

enum { MANY_MODULES = 3000 };

START_TEST(a_module_is_made_from_the_original_with_no_request)
{
    VkShaderModule module;
    ck_assert_int_eq(module_create(&app, "comp", &module), VK_SUCCESS);
    ck_assert(driver_object((uint64_t)module).stages[0].code == shader_digest("comp", ORIGINAL, 0));
    ck_assert_uint_eq(counted(TALLY_REQUESTS), 0);
    VK(&app, DestroyShaderModule)(app.device, module, NULL);
    VK(&app, DestroyShaderModule)(app.device, VK_NULL_HANDLE, NULL);
}
END_TEST

START_TEST(small_shaders_and_those_built_for_debugging_cost_no_request)
{
    static const char *const shaders[] = {"small", "debug"};
    for (int i = 0; i < TEST_COUNT(shaders); i++) {
        ck_assert(assert_call(call_new(&app, COMPUTE, shaders[i], VALUE), ORIGINAL).untouched);
        assert_call(call_new(&app, COMPUTE + CHAINED, shaders[i], VALUE), ORIGINAL);
    }
    ck_assert_uint_eq(counted(TALLY_REQUESTS), 0);
    ck_assert_uint_eq(counted(TALLY_COMPILED), 4 * PIPELINES);
}
END_TEST

START_TEST(a_pipeline_that_is_not_to_be_optimized_keeps_its_originals)
{
    FOR_ROUTES (route, PIPELINE_ROUTES) {
        Call *call = call_new(&app, route, NULL, VALUE);
        call_set_flags(call, 0, VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT);
        Outcome outcome = call_make(&app, call);
        for (uint32_t i = 0; i < call->stage_count; i++)
            assert_stage(call, &outcome, i, i < call->stages_each ? ORIGINAL : VARIANT);
        call_free(call);
    }
}
END_TEST

START_TEST(each_route_gets_the_same_variants_on_every_launch)
{
    assert_route(_i, VARIANT);
    ck_assert_int_eq(driver.compiles, PIPELINES);
    uint64_t misses = server_stat("misses");
    launch(NULL);
    assert_route(_i, VARIANT);
    ck_assert_uint_eq(server_stat("misses"), misses);
}
END_TEST

START_TEST(a_denied_shader_arrives_unchanged)
{
    static const Route routes[] = {COMPUTE, COMPUTE + CHAINED};
    assert_call(call_new(&app, COMPUTE, "comp", VALUE), VARIANT);
    daemon_deny(&server, 0, "add", shader_path("comp"));
    for (int i = 0; i < TEST_COUNT(routes); i++)
        assert_call(call_new(&app, routes[i], "comp", VALUE), ORIGINAL);
    daemon_deny(&server, 0, "remove", shader_path("comp"));
    assert_call(call_new(&app, COMPUTE, "comp", VALUE), VARIANT);
}
END_TEST

/* The first pipeline's workgroup size is 0, and the second's 1. */
START_TEST(a_value_that_is_not_allowed_leaves_only_its_own_stage_unchanged)
{
    Call *call = call_new(&app, COMPUTE, "sized", 0);
    Outcome outcome = call_make(&app, call);
    ck_assert_int_eq(outcome.result, VK_SUCCESS);
    assert_stage(call, &outcome, 0, ORIGINAL);
    assert_stage(call, &outcome, 1, VARIANT);
    call_free(call);
}
END_TEST

START_TEST(a_stage_without_values_gets_its_defaults_frozen)
{
    FOR_ROUTES (route, PIPELINE_ROUTES) {
        Call *call = call_new(&app, route, NULL, VALUE);
        call->sources[0].specialization = (VkSpecializationInfo){0};
        call->sources[1].specialization = (VkSpecializationInfo){0};
        call_stage(call, 1)->pSpecializationInfo = NULL;
        assert_call(call, VARIANT);
    }
}
END_TEST

START_TEST(a_module_with_nothing_to_specialize_is_optimized_once)
{
    static const Route routes[] = {COMPUTE, COMPUTE + CHAINED};
    assert_call(call_new(&app, routes[_i], "plain", VALUE), PLAIN);
    ck_assert_uint_eq(server_stat("optimized"), 1);
}
END_TEST

START_TEST(the_entry_point_goes_by_name_and_stage)
{
    Call *call = call_new(&app, _i ? GRAPHICS + CHAINED : GRAPHICS, "entries", VALUE);
    call->stages[3].pName = "other";
    Outcome outcome = call_make(&app, call);
    SpvcacheClient *client = spvcache_open(NULL);
    for (int i = 0; i < CALL_STAGES; i++) {
        /* The command has no option for the stage, so the library gives the expected bytes. */
        SpvcacheRequest request = {sizeof request,
                                   call->sources[i].code.words,
                                   call->sources[i].code.size,
                                   .flags = SPVCACHE_FREEZE | SPVCACHE_FOR_DRIVER,
                                   .entry = call->stages[i].pName,
                                   .stage = call->stages[i].stage};
        SpvcacheResult result = {.struct_size = sizeof result};
        ck_assert_int_eq(spvcache_get(client, &request, &result), SPVCACHE_OPTIMIZED);
        ck_assert(outcome.stages[i].code == digest_of(result.code, result.size));
        ck_assert(i == 0 || outcome.stages[i].code != outcome.stages[i - 1].code);
        spvcache_release(&result);
    }
    ck_assert(outcome.stages[1].code != outcome.stages[3].code);
    spvcache_close(client);
    call_free(call);
}
END_TEST

START_TEST(values_that_do_not_fit_are_left_to_the_driver)
{
    FOR_ROUTES (route, PIPELINE_ROUTES) {
        Call *call = call_new(&app, route, NULL, VALUE);
        call->sources[0].entry.size = 2;
        Outcome outcome = call_make(&app, call);
        assert_stage(call, &outcome, 0, ORIGINAL);
        assert_stage(call, &outcome, 1, VARIANT);
        call_free(call);
    }
}
END_TEST

START_TEST(code_that_is_not_spirv_reaches_the_driver_as_it_is)
{
    static const uint32_t text[] = {0x72657623, 0x6e6f6973, 0x30353420};
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .pCode = text};
    for (info.codeSize = 0; info.codeSize <= sizeof text; info.codeSize++) {
        VkShaderModule module;
        ck_assert_int_eq(VK(&app, CreateShaderModule)(app.device, &info, NULL, &module), 0);
        ck_assert(driver_object((uint64_t)module).stages[0].code == digest_of(text, info.codeSize));
        VK(&app, DestroyShaderModule)(app.device, module, NULL);
    }
}
END_TEST

/* The driver may have them, and cannot be asked. */
START_TEST(shader_objects_are_left_alone_and_counted)
{
    ck_assert(assert_call(call_new(&app, SHADER_OBJECTS, NULL, VALUE), ORIGINAL).untouched);
    ck_assert_uint_eq(counted(TALLY_NOT_ASKED), PIPELINES);
    ck_assert_uint_eq(counted(TALLY_SHADERS), PIPELINES);
    ck_assert_uint_eq(counted(TALLY_REQUESTS), 0);
}
END_TEST

/* A ticket lapses with the cache, so the daemon counts those that come after `clear`. */
START_TEST(variants_are_asked_for_by_ticket)
{
    driver.handles = HANDLES_SHARED;
    Call *second = call_new(&app, GRAPHICS, NULL, VALUE);
    assert_route(GRAPHICS, VARIANT);
    client_command(server.fd, PROTOCOL_CLEAR);
    assert_call(second, VARIANT);
    ck_assert_uint_eq(server_stat("unknown_tickets"), CALL_STAGES);
}
END_TEST

START_TEST(a_handle_value_may_come_back_for_other_code)
{
    driver.handles = HANDLES_REUSED;
    FOR_ROUTES (route, PIPELINE_ROUTES) {
        assert_route(route, VARIANT);
        assert_call(call_new(&app, COMPUTE, "plain", VALUE), PLAIN);
    }
}
END_TEST

START_TEST(equal_handles_last_until_each_is_destroyed)
{
    driver.handles = HANDLES_SHARED;
    FOR_ROUTES (route, CHAINED) {
        Call *first = call_new(&app, route, NULL, VALUE);
        Call *second = call_new(&app, route, NULL, VALUE);
        ck_assert(first->stages[0].module == second->stages[0].module);
        assert_call(first, VARIANT);
        assert_call(second, VARIANT);
    }
}
END_TEST

START_TEST(modules_are_found_among_thousands)
{
    Call *oldest = call_new(&app, GRAPHICS, NULL, VALUE);
    VkShaderModule *modules = test_alloc(MANY_MODULES * sizeof *modules);
    Call *middle = NULL;
    for (int i = 0; i < MANY_MODULES; i++) {
        require(module_create(&app, "comp", &modules[i]) == VK_SUCCESS);
        if (i == MANY_MODULES / 2)
            middle = call_new(&app, GRAPHICS, NULL, VALUE);
    }
    assert_call(oldest, VARIANT);
    for (int i = 0; i < MANY_MODULES; i++)
        VK(&app, DestroyShaderModule)(app.device, modules[i], NULL);
    assert_call(middle, VARIANT);
}
END_TEST

START_TEST(devices_and_instances_are_kept_apart)
{
    App sibling = app;
    ck_assert_int_eq(app_create_device(&app, NULL, &sibling.device), VK_SUCCESS);
    App stranger = app_start(test_built("libVkLayer_spvcache.so"), NULL);
    Call *call = call_new(&app, COMPUTE, NULL, VALUE);
    const App *others[] = {&sibling, &stranger};
    for (int i = 0; i < TEST_COUNT(others); i++) {
        Call *other = call_new(others[i], GRAPHICS, NULL, VALUE);
        Outcome outcome = call_make(others[i], other);
        assert_stage(other, &outcome, 0, VARIANT);
        call_free(other);
    }
    VK(&sibling, DestroyDevice)(sibling.device, NULL);
    app_end(&stranger);
    assert_call(call, VARIANT);
}
END_TEST

TCase *routes_case(void)
{
    TCase *tcase = layer_case("routes");
    tcase_add_test(tcase, a_module_is_made_from_the_original_with_no_request);
    tcase_add_test(tcase, small_shaders_and_those_built_for_debugging_cost_no_request);
    tcase_add_test(tcase, a_pipeline_that_is_not_to_be_optimized_keeps_its_originals);
    tcase_add_loop_test(tcase, each_route_gets_the_same_variants_on_every_launch, 0,
                        PIPELINE_ROUTES);
    tcase_add_test(tcase, a_denied_shader_arrives_unchanged);
    tcase_add_test(tcase, a_value_that_is_not_allowed_leaves_only_its_own_stage_unchanged);
    tcase_add_test(tcase, a_stage_without_values_gets_its_defaults_frozen);
    tcase_add_loop_test(tcase, a_module_with_nothing_to_specialize_is_optimized_once, 0, 2);
    tcase_add_loop_test(tcase, the_entry_point_goes_by_name_and_stage, 0, 2);
    tcase_add_test(tcase, values_that_do_not_fit_are_left_to_the_driver);
    tcase_add_test(tcase, code_that_is_not_spirv_reaches_the_driver_as_it_is);
    tcase_add_test(tcase, shader_objects_are_left_alone_and_counted);
    tcase_add_test(tcase, variants_are_asked_for_by_ticket);
    tcase_add_test(tcase, a_handle_value_may_come_back_for_other_code);
    tcase_add_test(tcase, equal_handles_last_until_each_is_destroyed);
    tcase_add_test(tcase, modules_are_found_among_thousands);
    tcase_add_test(tcase, devices_and_instances_are_kept_apart);
    return tcase;
}
