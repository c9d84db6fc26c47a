/* Ray tracing pipelines, whose creation a driver may put off until threads join an operation. */
#ifndef SPVCACHE_LAYER_DEFERRED_H
#define SPVCACHE_LAYER_DEFERRED_H

#include "clients/layer/state.h"

VKAPI_ATTR VkResult VKAPI_CALL deferred_create_ray_tracing(
    VkDevice handle, VkDeferredOperationKHR operation, VkPipelineCache cache, uint32_t count,
    const VkRayTracingPipelineCreateInfoKHR *infos, const VkAllocationCallbacks *allocator,
    VkPipeline *pipelines);
VKAPI_ATTR VkResult VKAPI_CALL deferred_join(VkDevice handle, VkDeferredOperationKHR operation);
VKAPI_ATTR VkResult VKAPI_CALL deferred_get_result(VkDevice handle,
                                                   VkDeferredOperationKHR operation);
VKAPI_ATTR void VKAPI_CALL deferred_destroy(VkDevice handle, VkDeferredOperationKHR operation,
                                            const VkAllocationCallbacks *allocator);

/* Frees a record of Device.deferred. Takes NULL. */
void deferred_free(void *record);

#endif
