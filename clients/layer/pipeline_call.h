/* Creating pipelines: from the driver's cache if it has them, and otherwise from our code. */
#ifndef SPVCACHE_LAYER_PIPELINE_CALL_H
#define SPVCACHE_LAYER_PIPELINE_CALL_H

#include "clients/layer/preprocess.h"

/* The arguments of one vkCreate...Pipelines. */
typedef struct PipelineArguments {
    VkStructureType type;
    VkPipelineCache cache;
    uint32_t count;
    const void *infos;
    const VkAllocationCallbacks *allocator;
    VkPipeline *handles;
} PipelineArguments;

typedef struct PipelineCall {
    Device *device;
    PipelineArguments arguments;
    /* The rest is pipeline_call.c's own, and starts zeroed. */
    Scratch scratch;
    Pipeline *pipelines; /* NULL without memory */
    Answered answered;
    PipelineArguments batch; /* those that the driver is to compile */
    Pipeline **batch_members;
} PipelineCall;

/* `operation` may be null. */
VkResult pipeline_call_start(PipelineCall *call, VkDeferredOperationKHR operation);

/* Takes the driver's last word, returns ours, and releases the call. */
VkResult pipeline_call_finish(PipelineCall *call, VkResult result);

/* For a call that will not be finished. Harmless a second time. */
void pipeline_call_release(PipelineCall *call);

VKAPI_ATTR VkResult VKAPI_CALL pipeline_call_graphics(VkDevice handle, VkPipelineCache cache,
                                                      uint32_t count,
                                                      const VkGraphicsPipelineCreateInfo *infos,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkPipeline *pipelines);
VKAPI_ATTR VkResult VKAPI_CALL pipeline_call_compute(VkDevice handle, VkPipelineCache cache,
                                                     uint32_t count,
                                                     const VkComputePipelineCreateInfo *infos,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkPipeline *pipelines);
VKAPI_ATTR VkResult VKAPI_CALL
pipeline_call_ray_tracing_nv(VkDevice handle, VkPipelineCache cache, uint32_t count,
                             const VkRayTracingPipelineCreateInfoNV *infos,
                             const VkAllocationCallbacks *allocator, VkPipeline *pipelines);

#endif
