/* Each case makes some members ignored, and puts `junk` in them. */
#include "tests/recording/cases.h"
#include "tests/recording/pipeline.h"

#include <sys/mman.h>

enum { VERTEX_INPUT = 1, PRE_RASTERIZATION = 2, FRAGMENT_SHADER = 4, FRAGMENT_OUTPUT = 8 };
enum {
    TYPE_ATTACHMENT_LOCATIONS = 1000232001,
    TYPE_INPUT_ATTACHMENT_INDICES = 1000232002,
    TYPE_DEPTH_CLAMP_CONTROL = 1000582001,
    TYPE_CUSTOM_RESOLVE = 1000628002,
    DYNAMIC_DEPTH_CLAMP_RANGE = 1000582000,
};

/* The shape of the first three, which Debian 12's headers lack. */
typedef struct NumberAndPointers {
    uint32_t sType;
    const void *pNext;
    uint32_t number;
    const void *first, *second, *third;
} NumberAndPointers;

#define NUMBER(junk) ((junk) ? 0x7badbad0 : 0)
#define DYNAMIC(name) pipeline_add_dynamic(p, VK_DYNAMIC_STATE_##name)

/* Spoils all that belongs to no other subset. */
static void spoil(Pipeline *p, unsigned subsets, void *junk)
{
    if (subsets & VERTEX_INPUT) {
        p->info.pVertexInputState = junk;
        p->info.pInputAssemblyState = junk;
    }
    if (subsets & PRE_RASTERIZATION) {
        p->info.pViewportState = junk;
        p->info.pRasterizationState = junk;
        CHAIN(p->info, VkPipelineDiscardRectangleStateCreateInfoEXT,
              TYPE(PIPELINE_DISCARD_RECTANGLE_STATE_CREATE_INFO_EXT), .discardRectangleCount = 1,
              .pDiscardRectangles = junk);
    }
    if (subsets & FRAGMENT_SHADER) {
        p->info.pDepthStencilState = junk;
        CHAIN(p->info, NumberAndPointers, TYPE_INPUT_ATTACHMENT_INDICES, NULL, 1, junk, junk, junk);
    }
    if (subsets & FRAGMENT_OUTPUT) {
        p->info.pColorBlendState = junk;
        CHAIN(p->info, NumberAndPointers, TYPE_ATTACHMENT_LOCATIONS, .number = 1, .first = junk);
        CHAIN(p->info, VkAttachmentSampleCountInfoAMD, TYPE(ATTACHMENT_SAMPLE_COUNT_INFO_AMD), NULL,
              1, junk, NUMBER(junk));
        CHAIN(p->info, VkPipelineRenderingCreateInfo, TYPE(PIPELINE_RENDERING_CREATE_INFO), NULL, 0,
              NUMBER(junk), junk, NUMBER(junk), NUMBER(junk));
        CHAIN(p->info, VkPipelineRenderingCreateInfo, TYPE_CUSTOM_RESOLVE, NULL, 1, NUMBER(junk),
              junk, NUMBER(junk), NUMBER(junk));
    }
    if (subsets & FRAGMENT_SHADER && subsets & FRAGMENT_OUTPUT)
        p->info.pMultisampleState = junk;
    if (subsets & PRE_RASTERIZATION && subsets & FRAGMENT_SHADER) {
        p->info.stageCount = NUMBER(junk);
        p->info.pStages = junk;
    }
}

static void outside_a_library(Pipeline *p, unsigned subsets, bool has_pass, void *junk)
{
    pipeline_make_library(p, subsets);
    spoil(p, ~subsets, junk);
    if (!has_pass)
        p->info.renderPass = NULL;
    if (!(subsets & (PRE_RASTERIZATION | FRAGMENT_SHADER)))
        p->info.layout = junk;
    if (subsets <= VERTEX_INPUT) {
        p->info.renderPass = junk;
        p->info.subpass = NUMBER(junk);
    }
}

static void linking(Pipeline *p, void *junk)
{
    pipeline_link(p, FIRST_PLAIN_HANDLE);
    spoil(p, ~0U, junk);
    p->info.renderPass = junk;
}

static void discarding(Pipeline *p, void *junk)
{
    p->rasterization.rasterizerDiscardEnable = VK_TRUE;
    p->info.pViewportState = junk;
    spoil(p, FRAGMENT_SHADER | FRAGMENT_OUTPUT, junk);
}

static void discarding_in_a_library(Pipeline *p, void *junk)
{
    pipeline_make_library(p, FRAGMENT_OUTPUT);
    pipeline_link(p, LIBRARY_THAT_DISCARDS);
    spoil(p, ~0U, junk);
}

static void mesh_shader(Pipeline *p, void *junk)
{
    p->stages[0].stage = VK_SHADER_STAGE_MESH_BIT_EXT;
    spoil(p, VERTEX_INPUT, junk);
}

static void mesh_shader_in_a_library(Pipeline *p, void *junk)
{
    pipeline_make_library(p, VERTEX_INPUT);
    pipeline_link(p, LIBRARY_WITH_MESH_SHADER);
    spoil(p, ~0U, junk);
}

static void always_ignored(Pipeline *p, void *junk)
{
    p->info.pTessellationState = junk;
    p->info.basePipelineHandle = junk;
    p->info.basePipelineIndex = NUMBER(junk);
    p->color_blend.logicOp = NUMBER(junk);
    CHAIN(p->info, VkPipelineRenderingCreateInfo, TYPE(PIPELINE_RENDERING_CREATE_INFO), NULL,
          NUMBER(junk), 1, junk, 0, 0);
    CHAIN(p->info, VkPipelineCreationFeedbackCreateInfo,
          TYPE(PIPELINE_CREATION_FEEDBACK_CREATE_INFO), NULL, junk, 2, junk);
    CHAIN(p->stages[0], VkDebugUtilsObjectNameInfoEXT, TYPE(DEBUG_UTILS_OBJECT_NAME_INFO_EXT),
          .pObjectName = junk);
    CHAIN(p->stages[0], VkShaderModuleCreateInfo, TYPE(SHADER_MODULE_CREATE_INFO), NULL, 0, 4,
          junk);
    p->info.flags = NUMBER(junk);
    CHAIN(p->info, PipelineFlags2, TYPE_PIPELINE_CREATE_FLAGS_2, .flags = 1);
}

static void empty_arrays(Pipeline *p, void *junk)
{
    p->vertex_input.pVertexBindingDescriptions = junk;
    p->vertex_input.pVertexAttributeDescriptions = junk;
    p->dynamic.pDynamicStates = junk;
}

static void subpass_without_attachments(Pipeline *p, void *junk)
{
    p->info.subpass = 1;
    p->info.pDepthStencilState = junk;
    p->info.pColorBlendState = junk;
}

static void no_rendering_info(Pipeline *p, void *junk)
{
    subpass_without_attachments(p, junk);
    p->info.renderPass = NULL;
    p->info.subpass = NUMBER(junk);
}

static void undefined_formats(Pipeline *p, void *junk)
{
    static const VkFormat formats[2];
    no_rendering_info(p, junk);
    CHAIN(p->info, VkPipelineRenderingCreateInfo, TYPE(PIPELINE_RENDERING_CREATE_INFO), NULL, 0, 2,
          formats, 0, 0);
}

static void dynamic_pointers(Pipeline *p, void *junk)
{
    DYNAMIC(VERTEX_INPUT_EXT);
    p->info.pVertexInputState = junk;
    DYNAMIC(VIEWPORT);
    p->viewport.pViewports = junk;
    DYNAMIC(SCISSOR);
    p->viewport.pScissors = junk;
    DYNAMIC(SAMPLE_MASK_EXT);
    p->multisample.pSampleMask = junk;
    DYNAMIC(DISCARD_RECTANGLE_EXT);
    CHAIN(p->info, VkPipelineDiscardRectangleStateCreateInfoEXT,
          TYPE(PIPELINE_DISCARD_RECTANGLE_STATE_CREATE_INFO_EXT), NULL, 0, 0, 1, junk);
    DYNAMIC(COLOR_WRITE_ENABLE_EXT);
    CHAIN(p->color_blend, VkPipelineColorWriteCreateInfoEXT,
          TYPE(PIPELINE_COLOR_WRITE_CREATE_INFO_EXT), NULL, 1, junk);
}

static void dynamic_counts_and_blending(Pipeline *p, void *junk)
{
    DYNAMIC(VIEWPORT_WITH_COUNT);
    p->viewport.pViewports = junk;
    DYNAMIC(SCISSOR_WITH_COUNT);
    p->viewport.pScissors = junk;
    DYNAMIC(COLOR_BLEND_ENABLE_EXT);
    DYNAMIC(COLOR_BLEND_EQUATION_EXT);
    DYNAMIC(COLOR_WRITE_MASK_EXT);
    p->color_blend.pAttachments = junk;
}

static void dynamic_numbers(Pipeline *p, void *junk)
{
    DYNAMIC(LINE_WIDTH);
    p->rasterization.lineWidth = junk ? 7 : 0;
    DYNAMIC(CULL_MODE);
    p->rasterization.cullMode = NUMBER(junk);
    DYNAMIC(STENCIL_OP);
    p->depth_stencil.back.passOp = NUMBER(junk);
    DYNAMIC(STENCIL_REFERENCE);
    p->depth_stencil.front.reference = NUMBER(junk);
    DYNAMIC(RASTERIZATION_SAMPLES_EXT);
    p->multisample.rasterizationSamples = NUMBER(junk);
}

static void add_switched_extensions(Pipeline *p, VkBool32 on, void *junk)
{
    CHAIN(p->viewport, VkPipelineViewportWScalingStateCreateInfoNV,
          TYPE(PIPELINE_VIEWPORT_W_SCALING_STATE_CREATE_INFO_NV), NULL, on, 1, junk);
    CHAIN(p->viewport, VkPipelineViewportShadingRateImageStateCreateInfoNV,
          TYPE(PIPELINE_VIEWPORT_SHADING_RATE_IMAGE_STATE_CREATE_INFO_NV), NULL, on, 1, junk);
    CHAIN(p->viewport, VkPipelineViewportCoarseSampleOrderStateCreateInfoNV,
          TYPE(PIPELINE_VIEWPORT_COARSE_SAMPLE_ORDER_STATE_CREATE_INFO_NV), NULL, on, 1, junk);
    CHAIN(p->viewport, NumberAndPointers, TYPE_DEPTH_CLAMP_CONTROL, .number = on, .first = junk);
    CHAIN(p->multisample, VkPipelineCoverageModulationStateCreateInfoNV,
          TYPE(PIPELINE_COVERAGE_MODULATION_STATE_CREATE_INFO_NV), NULL, 0, 0, on, 1, junk);
    CHAIN(p->multisample, VkPipelineSampleLocationsStateCreateInfoEXT,
          TYPE(PIPELINE_SAMPLE_LOCATIONS_STATE_CREATE_INFO_EXT), NULL, on,
          {NUMBER(junk), junk, NUMBER(junk), {1, 1}, 1, junk});
}

static void extensions_turned_off(Pipeline *p, void *junk)
{
    add_switched_extensions(p, VK_FALSE, junk);
}

static void dynamic_extensions(Pipeline *p, void *junk)
{
    add_switched_extensions(p, VK_TRUE, junk);
    DYNAMIC(VIEWPORT_W_SCALING_NV);
    DYNAMIC(VIEWPORT_SHADING_RATE_PALETTE_NV);
    DYNAMIC(VIEWPORT_COARSE_SAMPLE_ORDER_NV);
    pipeline_add_dynamic(p, DYNAMIC_DEPTH_CLAMP_RANGE);
    DYNAMIC(COVERAGE_MODULATION_TABLE_NV);
    DYNAMIC(SAMPLE_LOCATIONS_EXT);
    DYNAMIC(VIEWPORT_SWIZZLE_NV);
    CHAIN(p->viewport, VkPipelineViewportSwizzleStateCreateInfoNV,
          TYPE(PIPELINE_VIEWPORT_SWIZZLE_STATE_CREATE_INFO_NV), NULL, 0, 1, junk);
    DYNAMIC(EXCLUSIVE_SCISSOR_NV);
    CHAIN(p->viewport, VkPipelineViewportExclusiveScissorStateCreateInfoNV,
          TYPE(PIPELINE_VIEWPORT_EXCLUSIVE_SCISSOR_STATE_CREATE_INFO_NV), NULL, 1, junk);
}

static void (*const cases[])(Pipeline *, void *) = {
    linking,
    discarding,
    discarding_in_a_library,
    mesh_shader,
    mesh_shader_in_a_library,
    always_ignored,
    empty_arrays,
    subpass_without_attachments,
    no_rendering_info,
    undefined_formats,
    dynamic_pointers,
    dynamic_counts_and_blending,
    dynamic_numbers,
    extensions_turned_off,
    dynamic_extensions,
};

static void *guard_page(void)
{
    void *page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert(page != MAP_FAILED && (uintptr_t)page >= UNKNOWN_HANDLE);
    return page;
}

static void assert_same(const void *clean, const void *wild)
{
    Object object = encoded(wild);
    ck_assert_uint_eq(object.id, encoded(clean).id);
    Decoded decoded;
    ck_assert_int_eq(decode_object(&decoded, &object, &sample_decoding), DECODE_OK);
    decoded_free(&decoded);
}

START_TEST(junk_changes_nothing)
{
    Pipeline *clean = pipeline_make();
    Pipeline *wild = pipeline_make();
    cases[_i](clean, NULL);
    cases[_i](wild, guard_page());
    assert_same(clean, wild);
}
END_TEST

START_TEST(a_library_has_only_its_subsets)
{
    unsigned subsets = _i / 2;
    Pipeline *clean = pipeline_make();
    Pipeline *wild = pipeline_make();
    outside_a_library(clean, subsets, _i % 2, NULL);
    outside_a_library(wild, subsets, _i % 2, guard_page());
    assert_same(clean, wild);

    Decoded decoded;
    Object object = encoded(wild);
    decode_object(&decoded, &object, &sample_decoding);
    const VkGraphicsPipelineCreateInfo *got = decoded.info;
    ck_assert_uint_eq(decoded.facts.subsets, subsets);
    ck_assert(!got->pVertexInputState == !(subsets & VERTEX_INPUT));
    ck_assert(!got->pViewportState == !(subsets & PRE_RASTERIZATION));
    ck_assert(!got->pMultisampleState == !(subsets & (FRAGMENT_SHADER | FRAGMENT_OUTPUT)));
    bool may_have_depth = _i % 2 || !(subsets & FRAGMENT_OUTPUT);
    ck_assert(!got->pDepthStencilState == !(subsets & FRAGMENT_SHADER && may_have_depth));
    ck_assert(!got->pColorBlendState == !(subsets & FRAGMENT_OUTPUT && _i % 2));
    decoded_free(&decoded);
}
END_TEST

START_TEST(dynamic_discard_keeps_the_fragment_state)
{
    Pipeline *p = pipeline_make();
    p->rasterization.rasterizerDiscardEnable = VK_TRUE;
    DYNAMIC(RASTERIZER_DISCARD_ENABLE);
    ObjectId before = encoded(p).id;
    p->depth_stencil.depthWriteEnable = VK_TRUE;
    ck_assert_uint_ne(encoded(p).id, before);
}
END_TEST

static ObjectId id_for_mesa(const Pipeline *p)
{
    EncodeCallbacks callbacks = sample_encoding;
    callbacks.reads_all_subsets = true;
    Encoded out;
    Decoded decoded;
    ck_assert_int_eq(encode_object(&out, p, &callbacks), ENCODE_OK);
    ck_assert_int_eq(decode_object(&decoded, &out.object, &sample_decoding), DECODE_OK);
    decoded_free(&decoded);
    encoded_free(&out);
    return out.object.id;
}

/* A pipeline that names no subsets has only those that Vulkan reads, for Mesa too. */
START_TEST(mesa_reads_each_subset_that_a_library_names)
{
    bool is_mesh = _i % 2;
    bool is_library = _i / 2;
    Pipeline *p = pipeline_make();
    if (is_library)
        pipeline_make_library(p,
                              VERTEX_INPUT | PRE_RASTERIZATION | FRAGMENT_SHADER | FRAGMENT_OUTPUT);
    if (is_mesh)
        p->stages[0].stage = VK_SHADER_STAGE_MESH_BIT_EXT;
    else
        p->rasterization.rasterizerDiscardEnable = VK_TRUE;
    ObjectId with_state = id_for_mesa(p);
    spoil(p, is_mesh ? VERTEX_INPUT : FRAGMENT_SHADER | FRAGMENT_OUTPUT, NULL);
    ck_assert((id_for_mesa(p) != with_state) == is_library);
}
END_TEST

START_TEST(a_valid_value_stays_since_drivers_key_on_it)
{
    Pipeline *p = pipeline_make();
    DYNAMIC(PRIMITIVE_TOPOLOGY);
    ObjectId before = encoded(p).id;
    p->input_assembly.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
    ck_assert_uint_ne(encoded(p).id, before);
}
END_TEST

START_TEST(only_sampler_descriptors_have_immutable_samplers)
{
    for (int type = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE; type <= VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
         type++) {
        VkDescriptorSetLayoutBinding bindings[] = {{0, type, 1, 1, NULL},
                                                   {0, type, 1, 1, guard_page()}};
        VkDescriptorSetLayoutCreateInfo clean = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), NULL, 0,
                                                 1, bindings};
        VkDescriptorSetLayoutCreateInfo wild = clean;
        wild.pBindings++;
        assert_same(&clean, &wild);
    }
}
END_TEST

START_TEST(a_sampler_has_ignored_numbers)
{
    VkSamplerCreateInfo clean = {.sType = TYPE(SAMPLER_CREATE_INFO)};
    VkSamplerCreateInfo wild = {clean.sType, .maxAnisotropy = 3, .compareOp = 99,
                                .borderColor = 99};
    assert_same(&clean, &wild);
}
END_TEST

TCase *ignored_case(void)
{
    TCase *tests = test_case("ignored");
    tcase_add_loop_test(tests, junk_changes_nothing, 0, TEST_COUNT(cases));
    tcase_add_loop_test(tests, a_library_has_only_its_subsets, 0, 32);
    tcase_add_test(tests, dynamic_discard_keeps_the_fragment_state);
    tcase_add_loop_test(tests, mesa_reads_each_subset_that_a_library_names, 0, 4);
    tcase_add_test(tests, a_valid_value_stays_since_drivers_key_on_it);
    tcase_add_test(tests, only_sampler_descriptors_have_immutable_samplers);
    tcase_add_test(tests, a_sampler_has_ignored_numbers);
    return tests;
}
