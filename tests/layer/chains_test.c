/* Structures in pNext chains: those that the layer must carry along, and those it cannot know. */
#include "tests/layer/fixture.h"

/* Faults when read. Vulkan lets a member that it ignores hold anything. */
#define GARBAGE ((const void *)16)

static const VkBaseInStructure unknown = {TYPE_OF_THE_FUTURE, NULL};

/* Only that pipeline keeps its originals, and the driver is not asked for it. */
static void assert_left_alone(Call *call, uint32_t pipeline)
{
    uint64_t not_asked = counted(TALLY_NOT_ASKED);
    Outcome outcome = call_make(&app, call);
    ck_assert_int_eq(outcome.result, VK_SUCCESS);
    for (uint32_t i = 0; i < call->stage_count; i++)
        assert_stage(call, &outcome, i, i / call->stages_each == pipeline ? ORIGINAL : VARIANT);
    ck_assert_uint_eq(counted(TALLY_NOT_ASKED), not_asked + 1);
    call_free(call);
}

START_TEST(an_unknown_structure_on_a_pipeline_leaves_it_alone)
{
    FOR_ROUTES (route, PIPELINE_ROUTES) {
        Call *call = call_new(&app, route, NULL, VALUE);
        *call_chain(call, _i) = &unknown;
        assert_left_alone(call, _i);
    }
}
END_TEST

START_TEST(an_unknown_structure_on_a_stage_leaves_it_alone)
{
    FOR_ROUTES (route, PIPELINE_ROUTES) {
        Call *call = call_new(&app, route, NULL, VALUE);
        const void **chain = call_stage_chain(call, call->stage_count - 1);
        VkBaseInStructure first = {TYPE_OF_THE_FUTURE, *chain};
        *chain = &first;
        assert_left_alone(call, PIPELINES - 1);
    }
}
END_TEST

START_TEST(an_unknown_structure_after_chained_code_leaves_it_alone)
{
    FOR_ROUTES (route, CHAINED) {
        Call *call = call_new(&app, route + CHAINED, NULL, VALUE);
        call->sources[1].module.pNext = &unknown;
        assert_left_alone(call, 1 / call->stages_each);
    }
}
END_TEST

START_TEST(a_module_with_an_unknown_structure_stays_the_original)
{
    Call *call = call_new(&app, COMPUTE + CHAINED, NULL, VALUE);
    call->route = COMPUTE;
    for (uint32_t i = 0; i < call->stage_count; i++) {
        VkShaderModuleCreateInfo *info = &call->sources[i].module;
        info->pNext = &unknown;
        ck_assert(!VK(&app, CreateShaderModule)(app.device, info, NULL, &call->stages[i].module));
        ck_assert_ptr_eq(driver.received, info);
        call_stage(call, i)->module = call->stages[i].module;
        call_stage(call, i)->pNext = NULL;
    }
    assert_call(call, ORIGINAL);
}
END_TEST

START_TEST(an_unknown_feature_of_the_device_changes_nothing)
{
    launch(&unknown);
    assert_route(GRAPHICS, VARIANT);
}
END_TEST

START_TEST(known_structures_around_the_code_reach_the_driver)
{
    static const VkDebugUtilsObjectNameInfoEXT name = {
        VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, .pObjectName = "a name"};
    FOR_ROUTES (route, PIPELINE_ROUTES) {
        Call *call = call_new(&app, route, NULL, VALUE);
        const void **chain = call_stage_chain(call, 1);
        if (*chain)
            call->sources[1].module.pNext = &name;
        const void *rest = *chain ? *chain : &name;
        VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup = {
            VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
            (void *)rest, 32};
        *chain = &subgroup;
        Outcome outcome = assert_call(call, VARIANT);
        ck_assert_uint_eq(outcome.stages[1].subgroup_size, 32);
        ck_assert(outcome.stages[1].named);
        ck_assert_ptr_eq(subgroup.pNext, rest);
    }
}
END_TEST

/* Debian 12's headers lack the second, or do not know that these may stand here. */
START_TEST(structures_newer_than_the_headers_are_copied_whole)
{
    struct {
        VkBaseInStructure start;
        uint32_t flags_and_count[2];
        const void *formats;
        uint32_t depth_and_stencil[2];
    } custom_resolve = {.start = {(VkStructureType)1000628002,
                                  (const void *)&(PipelineFlags2){
                                      (VkStructureType)TYPE_PIPELINE_CREATE_FLAGS_2, NULL, 0}}};
    Call *call = call_new(&app, GRAPHICS + CHAINED, NULL, VALUE);
    *call_chain(call, 0) = &custom_resolve;
    VkValidationFeaturesEXT validation = {VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                          .pNext = *call_stage_chain(call, 1)};
    *call_stage_chain(call, 1) = &validation;
    assert_call(call, VARIANT);
}
END_TEST

START_TEST(pipelines_that_tools_or_other_pipelines_depend_on_are_left_alone)
{
    static const PipelineFlags2 captures_binaries = {(VkStructureType)TYPE_PIPELINE_CREATE_FLAGS_2,
                                                     NULL, UINT64_C(1) << 31};
    Call *call = call_new(&app, COMPUTE, NULL, VALUE);
    *call_chain(call, 0) = &captures_binaries;
    assert_left_alone(call, 0);

    call = call_new(&app, GRAPHICS, NULL, VALUE);
    *call_chain(call, 1) = &(VkGraphicsPipelineShaderGroupsCreateInfoNV){
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV};
    assert_left_alone(call, 1);

    call = call_new(&app, COMPUTE, NULL, VALUE);
    call_set_flags(call, 1, VK_PIPELINE_CREATE_DERIVATIVE_BIT);
    call->infos.compute[1].basePipelineIndex = 0;
    ck_assert(assert_call(call, ORIGINAL).untouched);
}
END_TEST

START_TEST(the_driver_can_write_its_feedback)
{
    FOR_ROUTES (route, PIPELINE_ROUTES) {
        VkPipelineCreationFeedback written = {0};
        VkPipelineCreationFeedbackCreateInfo feedback = {
            VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO,
            .pPipelineCreationFeedback = &written};
        Call *call = call_new(&app, route, NULL, VALUE);
        *call_chain(call, 1) = &feedback;
        assert_call(call, VARIANT);
        ck_assert_uint_eq(written.flags, VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT);
    }
}
END_TEST

#define PARTS(bit)                                                                                 \
    &(const VkGraphicsPipelineLibraryCreateInfoEXT)                                                \
    {                                                                                              \
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, NULL,                         \
            VK_GRAPHICS_PIPELINE_LIBRARY_##bit##_BIT_EXT                                           \
    }

static VkPipeline a_library;
static const uint64_t a_binary = 0xb1;

static const struct {
    VkPipelineCreateFlags flags;
    const void *chain;
} without_shaders[] = {
    {VK_PIPELINE_CREATE_LIBRARY_BIT_KHR, PARTS(VERTEX_INPUT_INTERFACE)},
    {VK_PIPELINE_CREATE_LIBRARY_BIT_KHR, PARTS(FRAGMENT_OUTPUT_INTERFACE)},
    {VK_PIPELINE_CREATE_LIBRARY_BIT_KHR, NULL},
    {0, &(const PipelineFlags2){(VkStructureType)TYPE_PIPELINE_CREATE_FLAGS_2, NULL,
                                VK_PIPELINE_CREATE_LIBRARY_BIT_KHR}},
    {0, &(const VkPipelineLibraryCreateInfoKHR){VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                                NULL, 1, &a_library}},
};

START_TEST(the_stages_of_a_library_without_shaders_are_not_read)
{
    a_library = (VkPipeline)driver_add(&(DriverObject){0});
    for (int i = 0; i < TEST_COUNT(without_shaders); i++) {
        Call *call = call_new(&app, GRAPHICS, NULL, VALUE);
        call->infos.graphics[0].flags = without_shaders[i].flags;
        call->infos.graphics[0].pNext = without_shaders[i].chain;
        call->infos.graphics[0].pStages = GARBAGE;
        Outcome outcome = call_make(&app, call);
        ck_assert_int_eq(outcome.result, VK_SUCCESS);
        assert_stage(call, &outcome, MAX_STAGES, VARIANT);
        call_free(call);
    }
    driver_remove((uint64_t)a_library, NULL);
}
END_TEST

START_TEST(a_library_with_shaders_gets_variants)
{
    Call *call = call_new(&app, GRAPHICS + CHAINED, NULL, VALUE);
    call_set_flags(call, 0, VK_PIPELINE_CREATE_LIBRARY_BIT_KHR);
    call_set_flags(call, 1, VK_PIPELINE_CREATE_LIBRARY_BIT_KHR);
    *call_chain(call, 0) = PARTS(PRE_RASTERIZATION_SHADERS);
    *call_chain(call, 1) = PARTS(FRAGMENT_SHADER);
    assert_call(call, VARIANT);

    /* A ray tracing library has stages although no structure says so. */
    call = call_new(&app, RAY_KHR, NULL, VALUE);
    call_set_flags(call, 0, VK_PIPELINE_CREATE_LIBRARY_BIT_KHR);
    assert_call(call, VARIANT);
}
END_TEST

START_TEST(code_is_ignored_when_binaries_are_supplied)
{
    PipelineBinaries binaries = {(VkStructureType)TYPE_PIPELINE_BINARY_INFO, NULL, 1, &a_binary};
    FOR_ROUTES (route, CHAINED) {
        Call *call = call_new(&app, route + CHAINED, NULL, VALUE);
        *call_chain(call, 0) = *call_chain(call, 1) = &binaries;
        for (uint32_t i = 0; i < call->stage_count; i++)
            call->sources[i].module.pCode = GARBAGE;
        ck_assert_int_eq(call_make(&app, call).result, VK_SUCCESS);
        call_free(call);
    }
    binaries.binaryCount = 0;
    Call *call = call_new(&app, COMPUTE, NULL, VALUE);
    *call_chain(call, 0) = &binaries;
    assert_call(call, VARIANT);
}
END_TEST

TCase *chains_case(void)
{
    TCase *tcase = layer_case("chains");
    tcase_add_loop_test(tcase, an_unknown_structure_on_a_pipeline_leaves_it_alone, 0, PIPELINES);
    tcase_add_test(tcase, an_unknown_structure_on_a_stage_leaves_it_alone);
    tcase_add_test(tcase, an_unknown_structure_after_chained_code_leaves_it_alone);
    tcase_add_test(tcase, a_module_with_an_unknown_structure_stays_the_original);
    tcase_add_test(tcase, an_unknown_feature_of_the_device_changes_nothing);
    tcase_add_test(tcase, known_structures_around_the_code_reach_the_driver);
    tcase_add_test(tcase, structures_newer_than_the_headers_are_copied_whole);
    tcase_add_test(tcase, pipelines_that_tools_or_other_pipelines_depend_on_are_left_alone);
    tcase_add_test(tcase, the_driver_can_write_its_feedback);
    tcase_add_test(tcase, the_stages_of_a_library_without_shaders_are_not_read);
    tcase_add_test(tcase, a_library_with_shaders_gets_variants);
    tcase_add_test(tcase, code_is_ignored_when_binaries_are_supplied);
    return tcase;
}
