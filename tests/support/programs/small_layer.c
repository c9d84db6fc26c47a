#include "tests/support/programs/small_layer.h"

#include <string.h>
#include <vulkan/vk_layer.h>

#define EXPORTED __attribute__((visibility("default")))

EXPORTED PFN_vkVoidFunction small_layer_instance_function(VkInstance handle, const char *name);
EXPORTED PFN_vkVoidFunction small_layer_device_function(VkDevice device, const char *name);

static VkInstance instance;
static PFN_vkGetInstanceProcAddr next_instance_function;
static PFN_vkGetDeviceProcAddr next_device_function;

/* The loader's structures for instances and for devices start alike. */
static void *find_link(const void *chain, VkStructureType type)
{
    const VkLayerInstanceCreateInfo *item = chain;
    while (item->sType != type || item->function != VK_LAYER_LINK_INFO)
        item = item->pNext;
    return (void *)item;
}

static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    VkLayerInstanceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    next_instance_function = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = ((PFN_vkCreateInstance)next_instance_function(NULL, "vkCreateInstance"))(
        info, allocator, handle);
    instance = *handle;
    return result;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *device)
{
    VkLayerDeviceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    PFN_vkGetInstanceProcAddr find = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    next_device_function = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    return ((PFN_vkCreateDevice)find(instance, "vkCreateDevice"))(physical, info, allocator,
                                                                  device);
}

PFN_vkVoidFunction small_layer_device_function(VkDevice device, const char *name)
{
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)small_layer_device_function;
    if (strcmp(name, small_layer_hook.name) == 0)
        return small_layer_hook.function;
    return next_device_function(device, name);
}

PFN_vkVoidFunction small_layer_instance_function(VkInstance handle, const char *name)
{
    if (strcmp(name, "vkGetInstanceProcAddr") == 0)
        return (PFN_vkVoidFunction)small_layer_instance_function;
    if (strcmp(name, "vkCreateInstance") == 0)
        return (PFN_vkVoidFunction)create_instance;
    if (strcmp(name, "vkCreateDevice") == 0)
        return (PFN_vkVoidFunction)create_device;
    return handle ? next_instance_function(handle, name) : NULL;
}

PFN_vkVoidFunction small_layer_next(VkDevice device)
{
    return next_device_function(device, small_layer_hook.name);
}
