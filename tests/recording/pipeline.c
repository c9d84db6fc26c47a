#include "tests/recording/pipeline.h"

static const VkViewport viewport = {0, 0, 640, 480, 0, 1};
static const VkRect2D scissor = {{0, 0}, {640, 480}};
static const VkPipelineColorBlendAttachmentState blend = {.colorWriteMask = 15};

Pipeline *pipeline_make(void)
{
    Pipeline *p = test_alloc(sizeof *p);
    *p = (Pipeline){
        .info = {TYPE(GRAPHICS_PIPELINE_CREATE_INFO), .stageCount = 2, .pStages = p->stages,
                 .pVertexInputState = &p->vertex_input, .pInputAssemblyState = &p->input_assembly,
                 .pViewportState = &p->viewport, .pRasterizationState = &p->rasterization,
                 .pMultisampleState = &p->multisample, .pDepthStencilState = &p->depth_stencil,
                 .pColorBlendState = &p->color_blend, .pDynamicState = &p->dynamic,
                 .layout = HANDLE(30), .renderPass = HANDLE(PASS_WITH_BOTH)},
        .stages = {{TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = VK_SHADER_STAGE_VERTEX_BIT,
                    .module = HANDLE(10), .pName = "main"},
                   {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = VK_SHADER_STAGE_FRAGMENT_BIT,
                    .module = HANDLE(20), .pName = "main"}},
        .vertex_input = {.sType = STATE(VERTEX_INPUT)},
        .input_assembly = {STATE(INPUT_ASSEMBLY), .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .viewport = {STATE(VIEWPORT), NULL, 0, 1, &viewport, 1, &scissor},
        .rasterization = {STATE(RASTERIZATION), .lineWidth = 1},
        .multisample = {STATE(MULTISAMPLE), .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .depth_stencil = {STATE(DEPTH_STENCIL), .depthTestEnable = VK_TRUE},
        .color_blend = {STATE(COLOR_BLEND), .attachmentCount = 1, .pAttachments = &blend},
        .dynamic = {STATE(DYNAMIC), .pDynamicStates = p->states},
    };
    return p;
}

void pipeline_add_dynamic(Pipeline *p, uint32_t state)
{
    p->states[p->dynamic.dynamicStateCount++] = state;
}

void pipeline_make_library(Pipeline *p, VkGraphicsPipelineLibraryFlagsEXT subsets)
{
    p->info.flags |= VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    CHAIN(p->info, VkGraphicsPipelineLibraryCreateInfoEXT,
          TYPE(GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT), .flags = subsets);
}

void pipeline_link(Pipeline *p, uint64_t library)
{
    VkPipeline *handle = test_alloc(sizeof library);
    *handle = HANDLE(library);
    CHAIN(p->info, VkPipelineLibraryCreateInfoKHR, TYPE(PIPELINE_LIBRARY_CREATE_INFO_KHR),
          .libraryCount = 1, .pLibraries = handle);
}

void chain_copy(const void **chain, const void *structure, size_t size)
{
    char *copy = memcpy(test_alloc(size), structure, size);
    memcpy(copy + offsetof(VkBaseInStructure, pNext), chain, sizeof *chain);
    *chain = copy;
}

Object encoded(const void *info)
{
    Encoded *out = test_alloc(sizeof *out);
    ck_assert_int_eq(encode_object(out, info, &sample_encoding), ENCODE_OK);
    return out->object;
}
