/* What the layer keeps for each instance, device and shader module. */
#ifndef SPVCACHE_LAYER_STATE_H
#define SPVCACHE_LAYER_STATE_H

#include "clients/layer/identifier_file.h"
#include "clients/layer/launch.h"
#include "clients/layer/recorder.h"
#include "clients/layer/registry.h"
#include "clients/layer/scratch.h"
#include "clients/layer/selection.h"
#include "clients/layer/trace.h"
#include "recording/newer.h"

#include <stdatomic.h>

/* The next layer's functions, as X(type, name without "vk"). */
#define NEXT_INSTANCE_FUNCTIONS(X)                                                                 \
    X(PFN_vkDestroyInstance, DestroyInstance)                                                      \
    X(PFN_vkGetPhysicalDeviceProperties, GetPhysicalDeviceProperties)                              \
    X(PFN_vkEnumerateDeviceExtensionProperties, EnumerateDeviceExtensionProperties)

#define NEXT_DEVICE_FUNCTIONS(X)                                                                   \
    X(PFN_vkDestroyDevice, DestroyDevice)                                                          \
    X(PFN_vkCreateShaderModule, CreateShaderModule)                                                \
    X(PFN_vkDestroyShaderModule, DestroyShaderModule)                                              \
    X(PFN_vkGetShaderModuleCreateInfoIdentifierEXT, GetShaderModuleCreateInfoIdentifierEXT)        \
    X(PFN_vkGetShaderModuleIdentifierEXT, GetShaderModuleIdentifierEXT)                            \
    X(PFN_vkCreateGraphicsPipelines, CreateGraphicsPipelines)                                      \
    X(PFN_vkCreateComputePipelines, CreateComputePipelines)                                        \
    X(PFN_vkCreateRayTracingPipelinesKHR, CreateRayTracingPipelinesKHR)                            \
    X(PFN_vkCreateRayTracingPipelinesNV, CreateRayTracingPipelinesNV)                              \
    X(PFN_vkDeferredOperationJoinKHR, DeferredOperationJoinKHR)                                    \
    X(PFN_vkGetDeferredOperationResultKHR, GetDeferredOperationResultKHR)                          \
    X(PFN_vkDestroyDeferredOperationKHR, DestroyDeferredOperationKHR)                              \
    X(CreateShaderObjects, CreateShadersEXT)

/* Those that are hooked for recording alone, as X(name, create info, handle, kind). */
#define CREATING_FUNCTIONS(X)                                                                      \
    X(CreateSamplerYcbcrConversion, VkSamplerYcbcrConversionCreateInfo, VkSamplerYcbcrConversion,  \
      OBJECT_SAMPLER_CONVERSION)                                                                   \
    X(CreateSamplerYcbcrConversionKHR, VkSamplerYcbcrConversionCreateInfo,                         \
      VkSamplerYcbcrConversion, OBJECT_SAMPLER_CONVERSION)                                         \
    X(CreateSampler, VkSamplerCreateInfo, VkSampler, OBJECT_SAMPLER)                               \
    X(CreateDescriptorSetLayout, VkDescriptorSetLayoutCreateInfo, VkDescriptorSetLayout,           \
      OBJECT_SET_LAYOUT)                                                                           \
    X(CreatePipelineLayout, VkPipelineLayoutCreateInfo, VkPipelineLayout, OBJECT_PIPELINE_LAYOUT)  \
    X(CreateRenderPass, VkRenderPassCreateInfo, VkRenderPass, OBJECT_RENDER_PASS)                  \
    X(CreateRenderPass2, VkRenderPassCreateInfo2, VkRenderPass, OBJECT_RENDER_PASS)                \
    X(CreateRenderPass2KHR, VkRenderPassCreateInfo2, VkRenderPass, OBJECT_RENDER_PASS)

/* As X(name, handle, kind). */
#define DESTROYING_FUNCTIONS(X)                                                                    \
    X(DestroySamplerYcbcrConversion, VkSamplerYcbcrConversion, OBJECT_SAMPLER_CONVERSION)          \
    X(DestroySamplerYcbcrConversionKHR, VkSamplerYcbcrConversion, OBJECT_SAMPLER_CONVERSION)       \
    X(DestroySampler, VkSampler, OBJECT_SAMPLER)                                                   \
    X(DestroyDescriptorSetLayout, VkDescriptorSetLayout, OBJECT_SET_LAYOUT)                        \
    X(DestroyPipelineLayout, VkPipelineLayout, OBJECT_PIPELINE_LAYOUT)                             \
    X(DestroyRenderPass, VkRenderPass, OBJECT_RENDER_PASS)                                         \
    X(DestroyPipeline, VkPipeline, OBJECT_PIPELINE)

#define NEXT_MEMBER(type, name) type name;
#define NEXT_RECORDED_MEMBER(name, ...) PFN_vk##name name;

typedef struct Instance {
    RegistryEntry entry;
    VkInstance handle;
    PFN_vkGetInstanceProcAddr get_address; /* of the next layer */
    struct {
        NEXT_INSTANCE_FUNCTIONS(NEXT_MEMBER)
    } next;
    bool enabled;          /* a loader also loads a layer that is asked for by name */
    bool program_is_known; /* to some driver */
    SpvcacheClient *client;
    char *cache_folder; /* absolute, or NULL */
    LaunchFiles launch;
    Trace trace;
    Selection selection;
    bool records;
    Dependency *description; /* NULL unless its devices are to record */
} Instance;

/* What becomes of the question whether the driver has a pipeline. */
typedef enum Answers {
    ANSWERS_UNTESTED, /* it may say no to all, and then find the pipeline after all */
    ANSWERS_TRUE,
    ANSWERS_NONE, /* it cannot or must not be asked, so every call passes through */
} Answers;

/* What the driver's cache is expected to have, which decides the order of the questions. */
typedef enum OurCode {
    OUR_CODE_UNSEEN, /* no pipeline that can gain has been made yet */
    OUR_CODE_FOUND,
    OUR_CODE_MISSING,
} OurCode;

/* It lasts as long as the application's module. */
typedef struct Module {
    RegistryEntry entry;
    ObjectId id;
    bool can_gain;
    atomic_bool was_late;  /* it has used up one deadline, and its other variants get none */
    SpvcacheTicket ticket; /* under registry_lock */
    VkShaderModuleCreateFlags flags;
    size_t size; /* 0 if neither preprocessing nor recording needs the code */
    uint32_t code[];
} Module;

typedef struct Device {
    RegistryEntry entry;
    VkDevice handle;
    const Instance *instance;
    Trace *trace;
    PFN_vkGetDeviceProcAddr get_address;
    struct {
        NEXT_DEVICE_FUNCTIONS(NEXT_MEMBER)
        CREATING_FUNCTIONS(NEXT_RECORDED_MEMBER)
        DESTROYING_FUNCTIONS(NEXT_RECORDED_MEMBER)
    } next;
    bool is_mesa;
    _Atomic Answers answers;
    bool has_feedback; /* that tells a compile from a hit */
    bool has_slow_misses;
    atomic_int questions_to_skip; /* of those that would only be counted */
    IdentifierFile identifiers;   /* has no path unless it is in use */
    _Atomic OurCode our_code;
    Registry modules;  /* Module, by handle */
    Registry deferred; /* by deferred operation */
    Recorder recorder;
} Device;

/* Takes an instance or one of its physical devices. */
Instance *state_instance(const void *handle);
Device *state_device(VkDevice handle);

/* Each is listed by its `handle`. False without memory. */
bool state_add_instance(Instance *instance);
bool state_add_device(Device *device);

/* Return what was listed, or NULL. */
Instance *state_remove_instance(VkInstance handle);
Device *state_remove_device(VkDevice handle);

#endif
