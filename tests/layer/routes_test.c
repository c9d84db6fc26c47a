/* Every way that SPIR-V reaches a driver, and which bytes arrive. */
#include "tests/layer/fixture.h"

enum { MANY_MODULES = 3000 };

START_TEST(a_module_gets_the_module_level_result)
{
    VkShaderModule module;
    ck_assert_int_eq(module_create(&app, "comp", &module), VK_SUCCESS);
    ck_assert(module_digest(module) == shader_digest("comp", MODULE_LEVEL, 0));
    ck_assert_uint_lt(shader_bytes("comp", MODULE_LEVEL, 0).size,
                      shader_bytes("comp", ORIGINAL, 0).size);
    VK(&app, DestroyShaderModule)(app.device, module, NULL);
    VK(&app, DestroyShaderModule)(app.device, VK_NULL_HANDLE, NULL);
}
END_TEST

START_TEST(each_route_gets_the_same_variants_on_every_launch)
{
    assert_route(_i, VARIANT);
    ck_assert_int_eq(driver.calls, 1);
    uint64_t misses = server_stat("misses");
    launch(NULL);
    assert_route(_i, VARIANT);
    ck_assert_uint_eq(server_stat("misses"), misses);
}
END_TEST

START_TEST(a_denied_shader_arrives_unchanged)
{
    static const Route routes[] = {COMPUTE, COMPUTE + CHAINED, SHADER_OBJECTS};
    assert_call(call_new(&app, COMPUTE, "comp", VALUE), VARIANT);
    daemon_deny(&server, 0, "add", shader_path("comp"));
    for (int i = 0; i < TEST_COUNT(routes); i++)
        assert_call(call_new(&app, routes[i], "comp", VALUE), ORIGINAL);
    daemon_deny(&server, 0, "remove", shader_path("comp"));
    assert_call(call_new(&app, COMPUTE, "comp", VALUE), VARIANT);
}
END_TEST

START_TEST(a_stage_without_values_gets_its_defaults_frozen)
{
    FOR_ROUTES (route, ROUTES) {
        Call *call = call_new(&app, route, NULL, VALUE);
        call->sources[0].specialization = (VkSpecializationInfo){0};
        call->sources[1].specialization = (VkSpecializationInfo){0};
        if (route == SHADER_OBJECTS)
            call->infos.objects[1].pSpecializationInfo = NULL;
        else
            call_stage(call, 1)->pSpecializationInfo = NULL;
        assert_call(call, VARIANT);
    }
}
END_TEST

START_TEST(a_module_with_nothing_to_specialize_is_optimized_once)
{
    static const Route routes[] = {COMPUTE, COMPUTE + CHAINED, SHADER_OBJECTS};
    assert_call(call_new(&app, routes[_i], "plain", VALUE), MODULE_LEVEL);
    ck_assert_uint_eq(server_stat("optimized"), 1);
}
END_TEST

/* Most games ship shaders that an optimizer has seen. */
START_TEST(a_module_that_cannot_be_improved_still_gets_variants)
{
    TestBytes optimized = shader_bytes("comp", MODULE_LEVEL, 0);
    shader_folder = test_temp_dir();
    test_write_file(shader_path("optimized"), optimized.data, optimized.size);
    Call *call = call_new(&app, COMPUTE, "optimized", VALUE);
    Outcome outcome = call_make(&app, call);
    ck_assert(outcome.stages[0].code != outcome.stages[1].code);
    ck_assert_uint_eq(count_status(SPVCACHE_OPTIMIZED), 2 * PIPELINES);
    call_free(call);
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
                                   .flags = SPVCACHE_FREEZE,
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
    FOR_ROUTES (route, ROUTES) {
        Call *call = call_new(&app, route, NULL, VALUE);
        call->sources[0].entry.size = 2;
        Outcome outcome = call_make(&app, call);
        const char *shader = call->sources[0].shader;
        ck_assert(outcome.stages[0].code == shader_digest(shader, MODULE_LEVEL, 0) ||
                  outcome.stages[0].code == shader_digest(shader, ORIGINAL, 0));
        ck_assert_uint_eq(outcome.stages[0].value, VALUE);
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
        ck_assert(module_digest(module) == digest_of(text, info.codeSize));
        VK(&app, DestroyShaderModule)(app.device, module, NULL);
    }
}
END_TEST

/* The binaries here happen to look like SPIR-V. */
START_TEST(binary_shader_objects_are_left_alone)
{
    Call *call = call_new(&app, SHADER_OBJECTS, NULL, VALUE);
    call->infos.objects[0].codeType = call->infos.objects[1].codeType = CODE_TYPE_BINARY;
    assert_call(call, ORIGINAL);
    ck_assert_uint_eq(server_stat("misses"), 0);

    call = call_new(&app, SHADER_OBJECTS, NULL, VALUE);
    call->infos.objects[0].flags = call->infos.objects[1].flags = 0;
    call->infos.objects[0].codeType = CODE_TYPE_BINARY;
    Outcome outcome = call_make(&app, call);
    assert_stage(call, &outcome, 0, ORIGINAL);
    assert_stage(call, &outcome, 1, VARIANT);
    call_free(call);
}
END_TEST

/* A ticket lapses with the cache, so the daemon counts those that come after `clear`. */
START_TEST(variants_are_asked_for_by_ticket)
{
    Call *call = call_new(&app, GRAPHICS, NULL, VALUE);
    client_command(server.fd, PROTOCOL_CLEAR);
    assert_call(call, VARIANT);
    ck_assert_uint_eq(server_stat("unknown_tickets"), CALL_STAGES);
}
END_TEST

START_TEST(a_handle_value_may_come_back_for_other_code)
{
    driver.handles = HANDLES_REUSED;
    FOR_ROUTES (route, ROUTES) {
        assert_route(route, VARIANT);
        assert_call(call_new(&app, COMPUTE, "plain", VALUE), MODULE_LEVEL);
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
        insist(module_create(&app, "comp", &modules[i]) == VK_SUCCESS);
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
    tcase_add_test(tcase, a_module_gets_the_module_level_result);
    tcase_add_loop_test(tcase, each_route_gets_the_same_variants_on_every_launch, 0, ROUTES);
    tcase_add_test(tcase, a_denied_shader_arrives_unchanged);
    tcase_add_test(tcase, a_stage_without_values_gets_its_defaults_frozen);
    tcase_add_loop_test(tcase, a_module_with_nothing_to_specialize_is_optimized_once, 0, 3);
    tcase_add_test(tcase, a_module_that_cannot_be_improved_still_gets_variants);
    tcase_add_loop_test(tcase, the_entry_point_goes_by_name_and_stage, 0, 2);
    tcase_add_test(tcase, values_that_do_not_fit_are_left_to_the_driver);
    tcase_add_test(tcase, code_that_is_not_spirv_reaches_the_driver_as_it_is);
    tcase_add_test(tcase, binary_shader_objects_are_left_alone);
    tcase_add_test(tcase, variants_are_asked_for_by_ticket);
    tcase_add_test(tcase, a_handle_value_may_come_back_for_other_code);
    tcase_add_test(tcase, equal_handles_last_until_each_is_destroyed);
    tcase_add_test(tcase, modules_are_found_among_thousands);
    tcase_add_test(tcase, devices_and_instances_are_kept_apart);
    return tcase;
}
