/* What the layer keeps for each instance and device, and the hooks that make and end them. */
#ifndef SPVCACHE_LAYER_STATE_H
#define SPVCACHE_LAYER_STATE_H

#include "clients/layer/newer.h"
#include "clients/layer/registry.h"
#include "clients/layer/selection.h"
#include "clients/layer/trace.h"

typedef struct Instance {
    RegistryEntry entry;
    VkInstance handle;
    PFN_vkGetInstanceProcAddr get_address; /* of the next layer */
    PFN_vkDestroyInstance destroy;
    bool enabled; /* a loader also loads a layer that is asked for by name */
    SpvcacheClient *client;
    Trace trace;
    Selection selection;
} Instance;

/* The next layer's functions, as X(type, name without "vk"). */
#define NEXT_FUNCTIONS(X)                                                                          \
    X(PFN_vkDestroyDevice, DestroyDevice)                                                          \
    X(PFN_vkCreateShaderModule, CreateShaderModule)                                                \
    X(PFN_vkDestroyShaderModule, DestroyShaderModule)                                              \
    X(PFN_vkGetShaderModuleCreateInfoIdentifierEXT, GetShaderModuleCreateInfoIdentifierEXT)        \
    X(PFN_vkGetShaderModuleIdentifierEXT, GetShaderModuleIdentifierEXT)                            \
    X(PFN_vkCreateGraphicsPipelines, CreateGraphicsPipelines)                                      \
    X(PFN_vkCreateComputePipelines, CreateComputePipelines)                                        \
    X(PFN_vkCreateRayTracingPipelinesKHR, CreateRayTracingPipelinesKHR)                            \
    X(PFN_vkCreateRayTracingPipelinesNV, CreateRayTracingPipelinesNV)                              \
    X(PFN_vkDestroyPipeline, DestroyPipeline)                                                      \
    X(PFN_vkDeferredOperationJoinKHR, DeferredOperationJoinKHR)                                    \
    X(PFN_vkGetDeferredOperationResultKHR, GetDeferredOperationResultKHR)                          \
    X(PFN_vkDestroyDeferredOperationKHR, DestroyDeferredOperationKHR)                              \
    X(CreateShaderObjects, CreateShadersEXT)                                                       \
    X(DestroyShaderObject, DestroyShaderEXT)                                                       \
    X(GetPipelineKey, GetPipelineKeyKHR)                                                           \
    X(CreatePipelineBinaries, CreatePipelineBinariesKHR)

typedef struct Device {
    RegistryEntry entry;
    VkDevice handle;
    const Instance *instance;
    const Trace *trace;
    PFN_vkGetDeviceProcAddr get_address;
    struct {
#define MEMBER(type, name) type name;
        NEXT_FUNCTIONS(MEMBER)
#undef MEMBER
    } next;
    bool uses_identifiers; /* an identifier names a whole module, so there can be no variants */
    Registry modules;      /* Module, by handle */
    Registry originals;    /* with identifiers: the hashes of code that went to the driver as is */
    Registry identifiers;  /* the first that was given for each shader */
    Registry deferred;     /* by deferred operation */
} Device;

/* Takes an instance or one of its physical devices. */
Instance *state_instance(const void *handle);
Device *state_device(VkDevice handle);

VKAPI_ATTR VkResult VKAPI_CALL state_create_instance(const VkInstanceCreateInfo *info,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkInstance *handle);
VKAPI_ATTR void VKAPI_CALL state_destroy_instance(VkInstance handle,
                                                  const VkAllocationCallbacks *allocator);
VKAPI_ATTR VkResult VKAPI_CALL state_create_device(VkPhysicalDevice physical,
                                                   const VkDeviceCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkDevice *handle);
VKAPI_ATTR void VKAPI_CALL state_destroy_device(VkDevice handle,
                                                const VkAllocationCallbacks *allocator);

#endif
