/*
 * The driver reads our copy of the arguments until the operation is complete. The application keeps
 * its own until it learns of that, through a join or the result, so a second try with the originals
 * is made in whichever of those comes first. The operation still holds the first try's error, so we
 * answer for it until another command uses it.
 */
#include "clients/layer/deferred.h"

#include "clients/layer/pipeline_call.h"

#include <pthread.h>
#include <stdlib.h>

/* It lasts as long as the operation: a thread may be leaving a join while another reuses it. */
typedef struct Deferred {
    RegistryEntry entry;
    pthread_mutex_t lock; /* over the rest */
    PipelineCall call;
    atomic_bool is_pending; /* `call` is started and not finished */
    VkResult drivers_result;
    VkResult our_result; /* stands in for that one */
} Deferred;

void deferred_free(void *record)
{
    Deferred *deferred = record;
    if (!deferred)
        return;
    pipeline_call_release(&deferred->call);
    pthread_mutex_destroy(&deferred->lock);
    free(deferred);
}

static void finish(Deferred *deferred, VkResult result)
{
    deferred->drivers_result = result;
    deferred->our_result = pipeline_call_finish(&deferred->call, result);
    deferred->is_pending = false;
}

/* RADV says "deferred" of work that it has done. A layer below, such as validation, believes that,
 * and writes its own handles into our arguments at the next join. */
static void join_if_done(const PipelineCall *call, VkDeferredOperationKHR operation)
{
    const Device *device = call->device;
    if (device->is_mesa && call->pipelines && call->batch.handles[0])
        device->next.DeferredOperationJoinKHR(device->handle, operation);
}

/* NULL without memory. */
static Deferred *find_or_add(Device *device, VkDeferredOperationKHR operation)
{
    Deferred *deferred = registry_find(&device->deferred, REGISTRY_KEY(operation));
    if (deferred)
        return deferred;
    deferred = malloc(sizeof *deferred);
    if (!deferred)
        return NULL;
    *deferred = (Deferred){.lock = PTHREAD_MUTEX_INITIALIZER};
    if (registry_add(&device->deferred, &deferred->entry, REGISTRY_KEY(operation)) == deferred)
        return deferred;
    deferred_free(deferred);
    return NULL;
}

VkResult deferred_create_ray_tracing(VkDevice handle, VkDeferredOperationKHR operation,
                                     VkPipelineCache cache, uint32_t count,
                                     const VkRayTracingPipelineCreateInfoKHR *infos,
                                     const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    PipelineCall call = {state_device(handle),
                         .arguments = {VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
                                       cache, count, infos, allocator, pipelines}};
    if (!operation)
        return pipeline_call_finish(&call, pipeline_call_start(&call, VK_NULL_HANDLE));

    Deferred *deferred = find_or_add(call.device, operation);
    if (!deferred) {
        record_dropped(call.device, count);
        return call.device->next.CreateRayTracingPipelinesKHR(handle, operation, cache, count,
                                                              infos, allocator, pipelines);
    }
    pthread_mutex_lock(&deferred->lock);
    pipeline_call_release(&deferred->call);
    deferred->call = call;
    deferred->is_pending = true;
    VkResult result = pipeline_call_start(&deferred->call, operation);
    if (result == VK_OPERATION_DEFERRED_KHR)
        join_if_done(&deferred->call, operation);
    VkResult held = call.device->next.GetDeferredOperationResultKHR(handle, operation);
    if (result != VK_OPERATION_DEFERRED_KHR) {
        /* The operation may not have been used at all, and still hold an earlier result. */
        finish(deferred, result == VK_OPERATION_NOT_DEFERRED_KHR ? VK_SUCCESS : result);
        deferred->drivers_result = held;
        /* As RADV says of work that it has done, because Portal RTX fails on "not deferred". */
        result = deferred->our_result ? deferred->our_result : VK_OPERATION_DEFERRED_KHR;
    } else if (held != VK_NOT_READY) {
        finish(deferred, held);
    }
    pthread_mutex_unlock(&deferred->lock);
    return result;
}

VkResult deferred_get_result(VkDevice handle, VkDeferredOperationKHR operation)
{
    Device *device = state_device(handle);
    Deferred *deferred = registry_find(&device->deferred, REGISTRY_KEY(operation));
    if (!deferred)
        return device->next.GetDeferredOperationResultKHR(handle, operation);

    pthread_mutex_lock(&deferred->lock);
    VkResult result = device->next.GetDeferredOperationResultKHR(handle, operation);
    if (result == VK_NOT_READY) {
        /* Whichever command this is, the next result is not that of an earlier one. */
        deferred->our_result = deferred->drivers_result;
    } else {
        if (deferred->is_pending)
            finish(deferred, result);
        if (result == deferred->drivers_result)
            result = deferred->our_result;
    }
    pthread_mutex_unlock(&deferred->lock);
    return result;
}

VkResult deferred_join(VkDevice handle, VkDeferredOperationKHR operation)
{
    /* Deferred work waits for a join, so this sees every reuse, by commands that we do not hook
     * too. */
    if (deferred_get_result(handle, operation) != VK_NOT_READY)
        return VK_SUCCESS;
    Device *device = state_device(handle);
    const Deferred *deferred = registry_find(&device->deferred, REGISTRY_KEY(operation));
    bool compiles = deferred && deferred->is_pending;
    uint64_t start = trace_now();
    VkResult result = device->next.DeferredOperationJoinKHR(handle, operation);
    if (compiles)
        trace_driver_time(device->trace, start);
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
