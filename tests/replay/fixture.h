/* Objects in memory, and a child to give them to. In create infos, ids stand for handles. */
#ifndef SPVCACHE_TESTS_REPLAY_FIXTURE_H
#define SPVCACHE_TESTS_REPLAY_FIXTURE_H

#include "recording/newer.h"
#include "tests/support/support.h"
#include "tools/precompile/worker.h"

#define HANDLE(id) ((void *)(uintptr_t)(id))

extern PipelineSource source;
extern WorkerOptions options; /* for lavapipe, with our layer and no daemon */
extern ObjectId device;       /* that uses are for; it has every extension and feature */

TCase *replay_case(const char *name);
void use_radv(void);

ObjectId add_object(ObjectKind kind, const void *bytes, size_t size);
ObjectId add_code(const char *shader); /* one of the layer's test shaders */
ObjectId add_info(const void *info);
ObjectId add_shader_object(const ShaderObjectInfo *info);
ObjectId add_device(const VkDeviceCreateInfo *info);
ObjectId add_layout(VkDescriptorSetLayoutBinding binding);

/* What the test shaders need. */
#define USUAL_BINDING                                                                              \
    ((VkDescriptorSetLayoutBinding){0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL,  \
                                    NULL})

VkComputePipelineCreateInfo *new_compute(const char *shader, uint32_t constant);

typedef struct Graphics {
    VkGraphicsPipelineCreateInfo info;
    VkPipelineShaderStageCreateInfo stages[2];
    VkPipelineRenderingCreateInfo rendering;
    VkFormat format;
    VkVertexInputBindingDescription binding;
    VkVertexInputAttributeDescription attribute;
    VkPipelineVertexInputStateCreateInfo vertices;
    VkPipelineInputAssemblyStateCreateInfo assembly;
    VkPipelineViewportStateCreateInfo viewports;
    VkPipelineRasterizationStateCreateInfo rasterization;
    VkPipelineMultisampleStateCreateInfo samples;
    VkPipelineDepthStencilStateCreateInfo depth;
    VkPipelineColorBlendAttachmentState attachment;
    VkPipelineColorBlendStateCreateInfo blending;
    VkDynamicState states[3];
    VkPipelineDynamicStateCreateInfo dynamic;
} Graphics;

Graphics *new_graphics(void);

WorkerEvent await_event(Worker *worker, ReplayOutcome *outcome);
ReplayOutcome expect(Worker *worker, ObjectId pipeline, ReplayResult result);
void finish(Worker *worker); /* and closes it */

TCase *caches_case(void);
TCase *refusals_case(void);
TCase *faults_case(void);

#endif
