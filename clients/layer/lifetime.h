/* The hooks that create and destroy instances and devices. */
#ifndef SPVCACHE_LAYER_LIFETIME_H
#define SPVCACHE_LAYER_LIFETIME_H

#include "clients/layer/state.h"

VKAPI_ATTR VkResult VKAPI_CALL lifetime_create_instance(const VkInstanceCreateInfo *info,
                                                        const VkAllocationCallbacks *allocator,
                                                        VkInstance *handle);
VKAPI_ATTR void VKAPI_CALL lifetime_destroy_instance(VkInstance handle,
                                                     const VkAllocationCallbacks *allocator);
VKAPI_ATTR VkResult VKAPI_CALL lifetime_create_device(VkPhysicalDevice physical,
                                                      const VkDeviceCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkDevice *handle);
VKAPI_ATTR void VKAPI_CALL lifetime_destroy_device(VkDevice handle,
                                                   const VkAllocationCallbacks *allocator);

#endif
