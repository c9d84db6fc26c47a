/* What must not reach the driver. The validation layer would complain of each. */
#include "tests/replay/fixture.h"

#include "ir/raw.h"

#include <stdlib.h>
#include <string.h>

static Worker *worker;
static const char *log_path;

static void start_validated(void)
{
    log_path = test_temp_path("log");
    setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", 1);
    setenv("VK_LOADER_DEBUG", "layer", 1);
    options.arguments = (char *const *)TEST_ARGS("sh", "-c", "exec \"$0\" >\"$1\" 2>&1",
                                                 test_built("spvcache-replay"), log_path);
    worker = worker_start(&options, &source);
}

static void finish_validated(void)
{
    expect(worker, add_info(&new_graphics()->info), REPLAY_COMPILED);
    finish(worker);
    const char *log = test_read_file(log_path).data;
    ck_assert_contains(log, "Inserted device layer \"VK_LAYER_KHRONOS_validation");
    const char *complaint = strstr(log, "Validation Error");
    ck_assert_msg(!complaint, "%.1500s", complaint);
}

static void assert_refused(const void *info, ReplayResult result, const char *words)
{
    ReplayOutcome outcome = expect(worker, add_info(info), result);
    ck_assert_contains(outcome.detail, words);
}

#define assert_graphics_lack(change, name)                                                         \
    do {                                                                                           \
        Graphics *g = new_graphics();                                                              \
        (change);                                                                                  \
        assert_refused(&g->info, REPLAY_UNSUPPORTED, name);                                        \
    } while (0)

START_TEST(fixed_state_is_held_against_the_device)
{
    start_validated();
    assert_graphics_lack(g->format = VK_FORMAT_BC1_RGB_UNORM_BLOCK, "VkFormat 131 for attachments");
    assert_graphics_lack(g->attribute.format = VK_FORMAT_D32_SFLOAT, "VkFormat 126 for vertices");
    assert_graphics_lack(g->attribute.location = 1000, "maxVertexInputAttributes");
    assert_graphics_lack(g->binding.binding = 1000, "maxVertexInputBindings");
    assert_graphics_lack(g->samples.rasterizationSamples = VK_SAMPLE_COUNT_64_BIT, "SampleCounts");
    assert_graphics_lack(g->rendering.viewMask = 1U << 31, "maxMultiviewViewCount");
    assert_graphics_lack(g->viewports.viewportCount = 1000, "maxViewports");
    assert_graphics_lack(g->depth.depthBoundsTestEnable =
                             (g->rendering.depthAttachmentFormat = VK_FORMAT_D32_SFLOAT) != 0,
                         "depthBounds");
    assert_graphics_lack(g->rasterization.polygonMode = VK_POLYGON_MODE_FILL_RECTANGLE_NV,
                         "VK_NV_fill_rectangle");
    assert_graphics_lack(g->states[g->dynamic.dynamicStateCount++] =
                             VK_DYNAMIC_STATE_RASTERIZATION_STREAM_EXT,
                         "extendedDynamicState3RasterizationStream");
    finish_validated();
}
END_TEST

static VkComputePipelineCreateInfo *with_binding(VkDescriptorSetLayoutBinding binding)
{
    VkComputePipelineCreateInfo *info = new_compute("small", 1);
    binding.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT;
    info->layout = HANDLE(add_layout(binding));
    return info;
}

START_TEST(a_stage_must_fit_its_layout_and_the_device)
{
    start_validated();
#define BINDING(number, type, count)                                                               \
    with_binding((VkDescriptorSetLayoutBinding){number, VK_DESCRIPTOR_TYPE_##type,                 \
                                                .descriptorCount = (count)})
    assert_refused(BINDING(1, STORAGE_BUFFER, 1), REPLAY_INVALID, "binding 0 of set 0");
    assert_refused(BINDING(0, SAMPLER, 1), REPLAY_INVALID, "binding 0 of set 0");
    assert_refused(BINDING(UINT32_MAX, STORAGE_BUFFER, 1), REPLAY_INVALID, "too high");
    assert_refused(BINDING(0, STORAGE_BUFFER, UINT32_MAX), REPLAY_INVALID, "too many");
    assert_refused(BINDING(0, STORAGE_BUFFER, 1 << 24), REPLAY_UNSUPPORTED,
                   "maxPerStageDescriptorStorageBuffers");
    assert_refused(new_compute("sized", 1 << 20), REPLAY_UNSUPPORTED, "maxComputeWorkGroupSize");
    expect(worker, add_info(new_compute("sized", 64)), REPLAY_COMPILED);

    VkComputePipelineCreateInfo *info = new_compute("small", 1);
    info->stage.pNext = &(VkPipelineShaderStageRequiredSubgroupSizeCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, NULL, 128};
    assert_refused(info, REPLAY_UNSUPPORTED, "maxSubgroupSize");
    info = new_compute("small", 1);
    info->layout = HANDLE(add_info(&(VkPipelineLayoutCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, UINT32_MAX - 3, 8}}));
    assert_refused(info, REPLAY_UNSUPPORTED, "maxPushConstantsSize");
    info = new_compute("small", 1);
    info->stage.pName = "other\033[2J";
    assert_refused(info, REPLAY_INVALID, "no entry point 'other?[2J'");
    assert_refused(new_compute("vert", 1), REPLAY_INVALID, "no entry point 'main'");
    finish_validated();
}
END_TEST

static ReplayResult result_as_local(ObjectId pipeline)
{
    ReplayOutcome outcome;
    worker_give(worker, &(Use){device, pipeline, .is_local = true});
    ck_assert_int_eq(await_event(worker, &outcome), WORKER_OUTCOME);
    return outcome.result;
}

START_TEST(what_this_gpu_has_made_need_not_fit_its_layout)
{
    ObjectId misfit = add_info(BINDING(0, STORAGE_TEXEL_BUFFER, 1));
    use_radv();
    worker = worker_start(&options, &source);
    ck_assert_int_eq(result_as_local(misfit), REPLAY_INVALID);
    const ReplayDriver *found = worker_driver(worker);
    options.gpu = (ReplayGpu){.vendor_id = found->vendor_id, .device_id = found->device_id};
    finish(worker);

    worker = worker_start(&options, &source);
    expect(worker, misfit, REPLAY_INVALID);
    ck_assert_int_eq(result_as_local(misfit), REPLAY_COMPILED);
    expect(worker, misfit, REPLAY_INVALID);
    finish(worker);
}
END_TEST

/* The first instruction of that opcode, or the header for OpNop, gets another word. */
static VkComputePipelineCreateInfo *with_word(SpvOp op, size_t index, uint32_t word)
{
    TestBytes code = test_read_file(test_built("tests/layer-shaders/small.spv"));
    size_t offset = 0;
    FOR_RAW_INSTS (inst, raw_native_module(code.data, code.size))
        offset = offset == 0 && inst.op == op ? inst.offset : offset;
    memcpy(code.data + (offset + index) * sizeof word, &word, sizeof word);
    VkComputePipelineCreateInfo *info = new_compute("small", 1);
    info->stage.module = HANDLE(add_object(OBJECT_CODE, code.data, code.size));
    return info;
}

START_TEST(modules_and_objects_are_checked)
{
    start_validated();
    assert_refused(with_word(SpvOpNop, 0, 1), REPLAY_INVALID, "not SPIR-V");
    assert_refused(with_word(SpvOpNop, 1, 0x10900), REPLAY_UNSUPPORTED, "SPIR-V 1.9");
    assert_refused(with_word(SpvOpCapability, 1, SpvCapabilityKernel), REPLAY_UNSUPPORTED,
                   "SPIR-V capability 6");
    assert_refused(with_word(SpvOpCapability, 1, SpvCapabilityRayQueryKHR), REPLAY_UNSUPPORTED,
                   "rayQuery");
    assert_refused(with_word(SpvOpStore, 1, 1 << 20), REPLAY_INVALID, "out of range");
    assert_refused(with_word(SpvOpReturn, 0, 0), REPLAY_INVALID, "a shader is invalid");

    VkComputePipelineCreateInfo *info = new_compute("small", 1);
    info->stage.module = HANDLE(12345);
    assert_refused(info, REPLAY_INVALID, "missing");
    info->stage.module = HANDLE(info->layout);
    assert_refused(info, REPLAY_INVALID, "missing");
    expect(worker, 12345, REPLAY_INVALID);
    expect(worker, device, REPLAY_INVALID);
    expect(worker, add_object(OBJECT_PIPELINE, "rubbish", 7), REPLAY_INVALID);
    finish_validated();
}
END_TEST

/* It gives `library` under the id 1 too. */
typedef struct Circle {
    PipelineSource source;
    ObjectId library;
} Circle;

static bool get_circle(PipelineSource *circle, ObjectId id, Object *object)
{
    return source.get(&source, id == 1 ? ((Circle *)circle)->library : id, object);
}

START_TEST(a_circle_of_libraries_is_invalid)
{
    VkPipelineLibraryCreateInfoKHR list = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, NULL,
                                           1, &(VkPipeline){HANDLE(1)}};
    Circle circle = {{.get = get_circle},
                     add_info(&(VkGraphicsPipelineCreateInfo){
                         VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, &list,
                         .flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR})};
    worker = worker_start(&options, &circle.source);
    ReplayOutcome outcome = expect(worker, 1, REPLAY_INVALID);
    ck_assert_contains(outcome.detail, "nested");
    finish(worker);
}
END_TEST

START_TEST(a_strangers_device_is_trimmed)
{
    VkPhysicalDeviceRayQueryFeaturesKHR rays = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR, NULL, true};
    VkPhysicalDeviceVulkan13Features newer = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                              &rays, .textureCompressionASTC_HDR = true,
                                              .dynamicRendering = true};
    VkPhysicalDeviceFeatures core = {.depthBounds = true,
                                     .vertexPipelineStoresAndAtomics = true,
                                     .fragmentStoresAndAtomics = true};
    start_validated();
    ObjectId compute = add_info(new_compute("small", 1));
    device = add_object(OBJECT_DEVICE, "rubbish", 7);
    expect(worker, compute, REPLAY_INVALID);
    device = add_device(&(VkDeviceCreateInfo){
        VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &newer, .enabledExtensionCount = 2,
        .ppEnabledExtensionNames = TEST_ARGS("VK_KHR_ray_query", "VK_XYZ_unheard_of"),
        .pEnabledFeatures = &core});
    expect(worker, compute, REPLAY_COMPILED);
    ck_assert_uint_eq(worker_driver(worker)->driver_id, VK_DRIVER_ID_MESA_LLVMPIPE);
    finish_validated();
}
END_TEST

TCase *refusals_case(void)
{
    TCase *tcase = replay_case("refusals");
    tcase_add_test(tcase, fixed_state_is_held_against_the_device);
    tcase_add_test(tcase, a_stage_must_fit_its_layout_and_the_device);
    tcase_add_test(tcase, what_this_gpu_has_made_need_not_fit_its_layout);
    tcase_add_test(tcase, modules_and_objects_are_checked);
    tcase_add_test(tcase, a_circle_of_libraries_is_invalid);
    tcase_add_test(tcase, a_strangers_device_is_trimmed);
    return tcase;
}
