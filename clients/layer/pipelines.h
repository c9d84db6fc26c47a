/* Creating pipelines: first with our code, and if the driver fails, with the application's. */
#ifndef SPVCACHE_LAYER_PIPELINES_H
#define SPVCACHE_LAYER_PIPELINES_H

#include "clients/layer/rewrite.h"

/* The arguments of one vkCreate...Pipelines. */
typedef struct PipelineCall {
    Device *device;
    VkPipelineCache cache;
    PipelineInfos infos;
    const VkAllocationCallbacks *allocator;
    VkPipeline *pipelines;
    Rewrite rewrite; /* between the two steps below */
} PipelineCall;

/* `operation` may be null. */
VkResult pipelines_start(PipelineCall *call, VkDeferredOperationKHR operation);

/* Takes the driver's last word and returns ours. A second try is never deferred. */
VkResult pipelines_finish(PipelineCall *call, VkResult result);

VKAPI_ATTR VkResult VKAPI_CALL pipelines_create_graphics(VkDevice handle, VkPipelineCache cache,
                                                         uint32_t count,
                                                         const VkGraphicsPipelineCreateInfo *infos,
                                                         const VkAllocationCallbacks *allocator,
                                                         VkPipeline *pipelines);
VKAPI_ATTR VkResult VKAPI_CALL pipelines_create_compute(VkDevice handle, VkPipelineCache cache,
                                                        uint32_t count,
                                                        const VkComputePipelineCreateInfo *infos,
                                                        const VkAllocationCallbacks *allocator,
                                                        VkPipeline *pipelines);
VKAPI_ATTR VkResult VKAPI_CALL
pipelines_create_ray_tracing_nv(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                const VkRayTracingPipelineCreateInfoNV *infos,
                                const VkAllocationCallbacks *allocator, VkPipeline *pipelines);

/* These look a pipeline up by its create info, which must be the one that creation would see. */
VKAPI_ATTR VkResult VKAPI_CALL pipelines_get_key(VkDevice handle, const AnyPipelineInfo *info,
                                                 void *key);
VKAPI_ATTR VkResult VKAPI_CALL pipelines_create_binaries(VkDevice handle,
                                                         const PipelineBinarySource *source,
                                                         const VkAllocationCallbacks *allocator,
                                                         void *binaries);

#endif
