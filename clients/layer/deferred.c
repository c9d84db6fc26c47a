/*
 * The driver reads our copy of the arguments until the operation is complete. The application keeps
 * its own until it learns of that, through a join or the result, so a second try with the originals
 * is made in whichever of those comes first.
 */
#include "clients/layer/deferred.h"

#include "clients/layer/pipelines.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct Deferred {
    RegistryEntry entry;
    PipelineCall call;
    pthread_mutex_t lock; /* over the rest */
    bool finished;
    VkResult drivers_result;
    VkResult our_result;
} Deferred;

void deferred_free(void *record)
{
    Deferred *deferred = record;
    if (!deferred)
        return;
    rewrite_release(&deferred->call.rewrite);
    pthread_mutex_destroy(&deferred->lock);
    free(deferred);
}

static VkResult finish(Deferred *deferred, VkResult result)
{
    pthread_mutex_lock(&deferred->lock);
    if (!deferred->finished) {
        deferred->drivers_result = result;
        deferred->our_result = pipelines_finish(&deferred->call, result);
        deferred->finished = true;
    }
    pthread_mutex_unlock(&deferred->lock);
    /* Another result is that of a later command, which has used the operation again. */
    return result == deferred->drivers_result ? deferred->our_result : result;
}

static Deferred *remember(const PipelineCall *call, VkDeferredOperationKHR operation)
{
    Registry *registry = &call->device->deferred;
    deferred_free(registry_remove(registry, REGISTRY_KEY(operation)));
    Deferred *deferred = malloc(sizeof *deferred);
    if (!deferred)
        return NULL;
    *deferred = (Deferred){.call = *call, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (registry_add(registry, &deferred->entry, REGISTRY_KEY(operation)) == deferred)
        return deferred;
    deferred_free(deferred);
    return NULL;
}

VkResult deferred_create_ray_tracing(VkDevice handle, VkDeferredOperationKHR operation,
                                     VkPipelineCache cache, uint32_t count,
                                     const VkRayTracingPipelineCreateInfoKHR *infos,
                                     const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    PipelineInfos all = {VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR, infos, count};
    PipelineCall call = {state_device(handle), cache, all, allocator, pipelines, {0}};
    if (!operation)
        return pipelines_finish(&call, pipelines_start(&call, VK_NULL_HANDLE));

    Deferred *deferred = remember(&call, operation);
    if (!deferred)
        return call.device->next.CreateRayTracingPipelinesKHR(handle, operation, cache, count,
                                                              infos, allocator, pipelines);
    VkResult first = pipelines_start(&deferred->call, operation);
    if (first == VK_OPERATION_DEFERRED_KHR)
        return first;
    VkResult last = finish(deferred, first);
    return first < 0 && last == VK_SUCCESS ? VK_OPERATION_NOT_DEFERRED_KHR : last;
}

VkResult deferred_get_result(VkDevice handle, VkDeferredOperationKHR operation)
{
    Device *device = state_device(handle);
    VkResult result = device->next.GetDeferredOperationResultKHR(handle, operation);
    Deferred *deferred = registry_find(&device->deferred, REGISTRY_KEY(operation));
    return deferred && result != VK_NOT_READY ? finish(deferred, result) : result;
}

VkResult deferred_join(VkDevice handle, VkDeferredOperationKHR operation)
{
    VkResult result = state_device(handle)->next.DeferredOperationJoinKHR(handle, operation);
    /* When every thread has been told that it is done, the operation is complete too. */
    if (result == VK_SUCCESS || result == VK_THREAD_DONE_KHR)
        deferred_get_result(handle, operation);
    return result;
}

void deferred_destroy(VkDevice handle, VkDeferredOperationKHR operation,
                      const VkAllocationCallbacks *allocator)
{
    Device *device = state_device(handle);
    Deferred *deferred = registry_remove(&device->deferred, REGISTRY_KEY(operation));
    device->next.DestroyDeferredOperationKHR(handle, operation, allocator);
    deferred_free(deferred);
}
