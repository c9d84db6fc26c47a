/* An ordinary graphics pipeline for tests to change. */
#ifndef SPVCACHE_TESTS_RECORDING_PIPELINE_H
#define SPVCACHE_TESTS_RECORDING_PIPELINE_H

#include "recording/chain.h"
#include "tests/support/objects/samples.h"
#include "tests/support/support.h"

#define TYPE(name) VK_STRUCTURE_TYPE_##name
#define STATE(name) VK_STRUCTURE_TYPE_PIPELINE_##name##_STATE_CREATE_INFO
#define HANDLE(number) ((void *)(uintptr_t)(number)) /* NOLINT(performance-no-int-to-ptr) */

typedef struct Pipeline {
    VkGraphicsPipelineCreateInfo info;
    VkPipelineShaderStageCreateInfo stages[2];
    VkPipelineVertexInputStateCreateInfo vertex_input;
    VkPipelineInputAssemblyStateCreateInfo input_assembly;
    VkPipelineViewportStateCreateInfo viewport;
    VkPipelineRasterizationStateCreateInfo rasterization;
    VkPipelineMultisampleStateCreateInfo multisample;
    VkPipelineDepthStencilStateCreateInfo depth_stencil;
    VkPipelineColorBlendStateCreateInfo color_blend;
    VkPipelineDynamicStateCreateInfo dynamic;
    VkDynamicState states[8];
} Pipeline;

/* It has a vertex and a fragment shader, PASS_WITH_BOTH, and no dynamic state. */
Pipeline *pipeline_make(void);
void pipeline_add_dynamic(Pipeline *p, uint32_t state);
void pipeline_make_library(Pipeline *p, VkGraphicsPipelineLibraryFlagsEXT subsets);
void pipeline_link(Pipeline *p, uint64_t library);

/* Puts a copy of the structure at the start of a chain: CHAIN(p->info, VkFoo, sType, .a = 1). */
#define CHAIN(head, Type, ...)                                                                     \
    chain_copy(&(head).pNext, &(Type){.sType = (VkStructureType)__VA_ARGS__}, sizeof(Type))
void chain_copy(const void **chain, const void *structure, size_t size);

/* Asserts that it can be encoded. */
Object encoded(const void *info);

#endif
