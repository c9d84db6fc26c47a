/* The one function that the layer exports, and the look-up of its hooks. */
#include "clients/layer/deferred.h"
#include "clients/layer/dependencies.h"
#include "clients/layer/lifetime.h"
#include "clients/layer/modules.h"
#include "clients/layer/pipeline_call.h"

#include <string.h>
#include <vulkan/vk_layer.h>

typedef struct Hook {
    const char *name;
    PFN_vkVoidFunction function;
} Hook;

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_address(VkInstance handle,
                                                                     const char *name);
static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_address(VkDevice handle,
                                                                   const char *name);

static const Hook instance_hooks[] = {
    {"vkGetInstanceProcAddr", (PFN_vkVoidFunction)get_instance_address},
    {"vkCreateInstance", (PFN_vkVoidFunction)lifetime_create_instance},
    {"vkDestroyInstance", (PFN_vkVoidFunction)lifetime_destroy_instance},
    {"vkCreateDevice", (PFN_vkVoidFunction)lifetime_create_device},
    {0},
};

static const Hook device_hooks[] = {
    {"vkGetDeviceProcAddr", (PFN_vkVoidFunction)get_device_address},
    {"vkDestroyDevice", (PFN_vkVoidFunction)lifetime_destroy_device},
    {0},
};

static const Hook shader_hooks[] = {
    {"vkCreateShaderModule", (PFN_vkVoidFunction)modules_create},
    {"vkDestroyShaderModule", (PFN_vkVoidFunction)modules_destroy},
    {"vkCreateGraphicsPipelines", (PFN_vkVoidFunction)pipeline_call_graphics},
    {"vkCreateComputePipelines", (PFN_vkVoidFunction)pipeline_call_compute},
    {"vkCreateRayTracingPipelinesNV", (PFN_vkVoidFunction)pipeline_call_ray_tracing_nv},
    {"vkCreateRayTracingPipelinesKHR", (PFN_vkVoidFunction)deferred_create_ray_tracing},
    {"vkDeferredOperationJoinKHR", (PFN_vkVoidFunction)deferred_join},
    {"vkGetDeferredOperationResultKHR", (PFN_vkVoidFunction)deferred_get_result},
    {"vkDestroyDeferredOperationKHR", (PFN_vkVoidFunction)deferred_destroy},
    {"vkCreateShadersEXT", (PFN_vkVoidFunction)modules_create_shader_objects},
    {0},
};

#define RECORDING_HOOK(name, ...) {"vk" #name, (PFN_vkVoidFunction)dependencies_##name},

static const Hook recording_hooks[] = {
    {"vkGetShaderModuleIdentifierEXT", (PFN_vkVoidFunction)modules_identify},
    {"vkGetShaderModuleCreateInfoIdentifierEXT", (PFN_vkVoidFunction)modules_identify_code},
    CREATING_FUNCTIONS(RECORDING_HOOK)   /* each row has its comma */
    DESTROYING_FUNCTIONS(RECORDING_HOOK) /* likewise */
    {0},
};

static PFN_vkVoidFunction find_hook(const Hook *hooks, const char *name)
{
    while (hooks->name && strcmp(hooks->name, name) != 0)
        hooks++;
    return hooks->function;
}

/* A function that the next layer lacks stays absent. */
static PFN_vkVoidFunction hook_or(PFN_vkVoidFunction next, const Instance *instance,
                                  const char *name)
{
    PFN_vkVoidFunction hook = next && instance->enabled ? find_hook(shader_hooks, name) : NULL;
    if (!hook && next && instance->records)
        hook = find_hook(recording_hooks, name);
    return hook ? hook : next;
}

static PFN_vkVoidFunction get_device_address(VkDevice handle, const char *name)
{
    PFN_vkVoidFunction hook = find_hook(device_hooks, name);
    const Device *device = state_device(handle);
    if (hook || !device)
        return hook;
    return hook_or(device->get_address(handle, name), device->instance, name);
}

static PFN_vkVoidFunction get_instance_address(VkInstance handle, const char *name)
{
    PFN_vkVoidFunction hook = find_hook(instance_hooks, name);
    if (!hook)
        hook = find_hook(device_hooks, name);
    const Instance *instance = hook ? NULL : state_instance(handle);
    return instance ? hook_or(instance->get_address(handle, name), instance, name) : hook;
}

__attribute__((visibility("default"))) VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    enum { VERSION = 2 };
    if (pVersionStruct->loaderLayerInterfaceVersion < VERSION)
        return VK_ERROR_INITIALIZATION_FAILED;
    pVersionStruct->loaderLayerInterfaceVersion = VERSION;
    pVersionStruct->pfnGetInstanceProcAddr = get_instance_address;
    pVersionStruct->pfnGetDeviceProcAddr = get_device_address;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
