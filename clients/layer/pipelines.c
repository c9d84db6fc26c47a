/* The hooks for every call that takes a pipeline's create info, but for the deferrable one. */
#include "clients/layer/pipelines.h"

#include "clients/layer/pipeline_info.h"

static VkResult call_driver(const PipelineCall *call, const void *infos,
                            VkDeferredOperationKHR operation)
{
    const Device *device = call->device;
    uint32_t count = call->infos.count;
    /* After a failure we destroy whatever is there. */
    for (uint32_t i = 0; i < count; i++)
        call->pipelines[i] = VK_NULL_HANDLE;
    switch (call->infos.type) {
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO:
        return device->next.CreateGraphicsPipelines(device->handle, call->cache, count, infos,
                                                    call->allocator, call->pipelines);
    case VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO:
        return device->next.CreateComputePipelines(device->handle, call->cache, count, infos,
                                                   call->allocator, call->pipelines);
    case VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_NV:
        return device->next.CreateRayTracingPipelinesNV(device->handle, call->cache, count, infos,
                                                        call->allocator, call->pipelines);
    default:
        return device->next.CreateRayTracingPipelinesKHR(
            device->handle, operation, call->cache, count, infos, call->allocator, call->pipelines);
    }
}

VkResult pipelines_start(PipelineCall *call, VkDeferredOperationKHR operation)
{
    call->rewrite = rewrite_optimized(call->device, call->infos);
    return call_driver(call, call->rewrite.infos, operation);
}

VkResult pipelines_finish(PipelineCall *call, VkResult result)
{
    Device *device = call->device;
    bool replaced = call->rewrite.replaced;
    rewrite_release(&call->rewrite);
    if (result >= 0)
        return result;

    Rewrite originals = rewrite_original(device, call->infos);
    if (replaced || originals.replaced) {
        trace_log(device->trace, "the driver refused a pipeline (%d); trying the originals",
                  result);
        /* All are made again, since one may name another by its index. */
        for (uint32_t i = 0; i < call->infos.count; i++)
            if (call->pipelines[i])
                device->next.DestroyPipeline(device->handle, call->pipelines[i], call->allocator);
        result = call_driver(call, originals.infos, VK_NULL_HANDLE);
    }
    rewrite_release(&originals);
    return result;
}

static VkResult create(VkDevice handle, VkPipelineCache cache, PipelineInfos infos,
                       const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    PipelineCall call = {state_device(handle), cache, infos, allocator, pipelines, {0}};
    return pipelines_finish(&call, pipelines_start(&call, VK_NULL_HANDLE));
}

VkResult pipelines_create_graphics(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                   const VkGraphicsPipelineCreateInfo *infos,
                                   const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    PipelineInfos all = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, infos, count};
    return create(handle, cache, all, allocator, pipelines);
}

VkResult pipelines_create_compute(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                  const VkComputePipelineCreateInfo *infos,
                                  const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    PipelineInfos all = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, infos, count};
    return create(handle, cache, all, allocator, pipelines);
}

VkResult pipelines_create_ray_tracing_nv(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                         const VkRayTracingPipelineCreateInfoNV *infos,
                                         const VkAllocationCallbacks *allocator,
                                         VkPipeline *pipelines)
{
    PipelineInfos all = {VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_NV, infos, count};
    return create(handle, cache, all, allocator, pipelines);
}

/* `ours` is good if something is replaced. */
static Rewrite rewrite_any(Device *device, const AnyPipelineInfo *info, AnyPipelineInfo *ours)
{
    const VkBaseInStructure *pipeline = info ? info->pNext : NULL;
    if (!pipeline || pipeline_info_size(pipeline->sType) == 0)
        return (Rewrite){0};
    Rewrite rewrite = rewrite_optimized(device, (PipelineInfos){pipeline->sType, pipeline, 1});
    *ours = (AnyPipelineInfo){info->sType, rewrite.infos};
    return rewrite;
}

VkResult pipelines_get_key(VkDevice handle, const AnyPipelineInfo *info, void *key)
{
    Device *device = state_device(handle);
    AnyPipelineInfo ours;
    Rewrite rewrite = rewrite_any(device, info, &ours);
    VkResult result = device->next.GetPipelineKeyKHR(handle, rewrite.replaced ? &ours : info, key);
    rewrite_release(&rewrite);
    return result;
}

VkResult pipelines_create_binaries(VkDevice handle, const PipelineBinarySource *source,
                                   const VkAllocationCallbacks *allocator, void *binaries)
{
    Device *device = state_device(handle);
    AnyPipelineInfo info;
    Rewrite rewrite =
        rewrite_any(device, source->pNext ? NULL : source->pPipelineCreateInfo, &info);
    PipelineBinarySource ours = *source;
    ours.pPipelineCreateInfo = &info;
    VkResult result = device->next.CreatePipelineBinariesKHR(
        handle, rewrite.replaced ? &ours : source, allocator, binaries);
    rewrite_release(&rewrite);
    return result;
}
