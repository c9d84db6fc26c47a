/*
 * A Vulkan layer that times shader and pipeline creation. It shares no code with the product. One
 * copy goes above the product's layer, and another can go below it to see what the driver gets.
 */
#include "bench/rig/timer/record.h"

#include <string.h>
#include <vulkan/vk_layer.h>

/* The rig has one driver and one list of layers, so all instances and devices share these. */
static PFN_vkGetInstanceProcAddr next_instance_function;
static PFN_vkGetDeviceProcAddr next_device_function;
static PFN_vkCreateDevice next_create_device;

#define NEXT(name) ((PFN_vk##name)next_device_function(device, "vk" #name))

/* VkPipelineCreateFlags2CreateInfo, which Debian 12's headers lack. */
enum { FLAGS_2_TYPE = 1000470005 };
typedef struct Flags2 {
    VkBaseInStructure base;
    uint64_t flags;
} Flags2;

enum {
    STATISTICS = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
    NO_COMPILE = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT,
};

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *module)
{
    PFN_vkCreateShaderModule next = NEXT(CreateShaderModule);
    Record record;
    Clocks start = clocks_now();
    VkResult result = next(device, info, allocator, module);
    record_begin(&record, "module", clocks_since(start, 1));
    record_handle(&record, "module", *module);
    record_code(&record, info);
    record_end(&record);
    return result;
}

static void identify_module(VkDevice device, VkShaderModule module,
                            VkShaderModuleIdentifierEXT *identifier)
{
    PFN_vkGetShaderModuleIdentifierEXT next = NEXT(GetShaderModuleIdentifierEXT);
    Record record;
    Clocks start = clocks_now();
    next(device, module, identifier);
    record_begin(&record, "identifier", clocks_since(start, 1));
    record_handle(&record, "module", module);
    record_end(&record);
}

static void identify_code(VkDevice device, const VkShaderModuleCreateInfo *info,
                          VkShaderModuleIdentifierEXT *identifier)
{
    PFN_vkGetShaderModuleCreateInfoIdentifierEXT next =
        NEXT(GetShaderModuleCreateInfoIdentifierEXT);
    Record record;
    Clocks start = clocks_now();
    next(device, info, identifier);
    record_begin(&record, "identifier", clocks_since(start, 1));
    record_code(&record, info);
    record_end(&record);
}

/* Writes into the program's structures, which no program of the rig minds. Says if it was set. */
static bool set_flag(const void *chain, const VkPipelineCreateFlags *flags, uint32_t flag, bool set)
{
    Flags2 *wide = (Flags2 *)find_in_chain(chain, (VkStructureType)FLAGS_2_TYPE);
    uint64_t old = wide ? wide->flags : *flags;
    uint64_t changed = set ? old | flag : old & ~(uint64_t)flag;
    if (wide)
        wide->flags = changed;
    else
        *(VkPipelineCreateFlags *)flags = (uint32_t)changed;
    return old & flag;
}

/* Takes the result of a creation that was not allowed to compile. */
static void record_probe(VkDevice device, VkPipeline pipeline,
                         const VkPipelineShaderStageCreateInfo *stages, uint32_t stage_count)
{
    Record record;
    if (pipeline) {
        NEXT(DestroyPipeline)(device, pipeline, NULL);
        return;
    }
    record_begin(&record, "compile", (Clocks){0});
    record_stages(&record, stages, stage_count);
    record_end(&record);
}

static void record_pipeline(VkDevice device, Clocks spent, VkPipeline pipeline,
                            const VkPipelineShaderStageCreateInfo *stages, uint32_t stage_count)
{
    Record record;
    record_begin(&record, pipeline ? "pipeline" : "refusal", spent);
    record_stages(&record, stages, stage_count);
    if (pipeline && stage_count > 0 && record_wants_details())
        record_statistics(&record, next_device_function, device, pipeline);
    record_end(&record);
}

/*
 * The body of a function that creates pipelines. `stages` and `stage_count` speak of `info`, and
 * the rest are the call's arguments before its count.
 */
#define CREATE_PIPELINES(Info, stages, stage_count, ...)                                           \
    for (const Info *info = infos; info < infos + count && record_wants_details(); info++)         \
        set_flag(info->pNext, &info->flags, STATISTICS, true);                                     \
    for (const Info *info = infos; info < infos + count && record_wants_compiles(); info++) {      \
        if (set_flag(info->pNext, &info->flags, NO_COMPILE, true))                                 \
            continue;                                                                              \
        next(__VA_ARGS__, 1, info, NULL, pipelines);                                               \
        record_probe(device, *pipelines, stages, stage_count);                                     \
        set_flag(info->pNext, &info->flags, NO_COMPILE, false);                                    \
    }                                                                                              \
    Clocks start = clocks_now();                                                                   \
    VkResult result = next(__VA_ARGS__, count, infos, allocator, pipelines);                       \
    Clocks spent = clocks_since(start, count);                                                     \
    for (const Info *info = infos; info < infos + count; info++)                                   \
        record_pipeline(device, spent, pipelines[info - infos], stages, stage_count);              \
    return result

static VkResult create_graphics(VkDevice device, VkPipelineCache cache, uint32_t count,
                                const VkGraphicsPipelineCreateInfo *infos,
                                const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    PFN_vkCreateGraphicsPipelines next = NEXT(CreateGraphicsPipelines);
    CREATE_PIPELINES(VkGraphicsPipelineCreateInfo, info->pStages, info->stageCount, device, cache);
}

static VkResult create_compute(VkDevice device, VkPipelineCache cache, uint32_t count,
                               const VkComputePipelineCreateInfo *infos,
                               const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    PFN_vkCreateComputePipelines next = NEXT(CreateComputePipelines);
    CREATE_PIPELINES(VkComputePipelineCreateInfo, &info->stage, 1, device, cache);
}

static VkResult create_ray_tracing(VkDevice device, VkDeferredOperationKHR deferred,
                                   VkPipelineCache cache, uint32_t count,
                                   const VkRayTracingPipelineCreateInfoKHR *infos,
                                   const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    PFN_vkCreateRayTracingPipelinesKHR next = NEXT(CreateRayTracingPipelinesKHR);
    CREATE_PIPELINES(VkRayTracingPipelineCreateInfoKHR, info->pStages, info->stageCount, device,
                     deferred, cache);
}

/* vkCreateShadersEXT is newer than Debian 12's headers. It is only timed. */
typedef VkResult CreateShaders(VkDevice, uint32_t, const void *, const void *, void *);

static VkResult create_shaders(VkDevice device, uint32_t count, const void *infos,
                               const void *allocator, void *shaders)
{
    CreateShaders *next = (CreateShaders *)next_device_function(device, "vkCreateShadersEXT");
    Record record;
    Clocks start = clocks_now();
    VkResult result = next(device, count, infos, allocator, shaders);
    record_begin(&record, "pipeline", clocks_since(start, 1));
    record_stages(&record, NULL, 0);
    record_end(&record);
    return result;
}

static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *instance)
{
    VkLayerInstanceCreateInfo *link = (VkLayerInstanceCreateInfo *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO ||
           link->function != VK_LAYER_LINK_INFO)
        link = (VkLayerInstanceCreateInfo *)link->pNext;
    next_instance_function = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;

    VkResult result = ((PFN_vkCreateInstance)next_instance_function(NULL, "vkCreateInstance"))(
        info, allocator, instance);
    if (result == VK_SUCCESS)
        next_create_device =
            (PFN_vkCreateDevice)next_instance_function(*instance, "vkCreateDevice");
    return result;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *device)
{
    VkLayerDeviceCreateInfo *link = (VkLayerDeviceCreateInfo *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO ||
           link->function != VK_LAYER_LINK_INFO)
        link = (VkLayerDeviceCreateInfo *)link->pNext;
    next_device_function = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;

    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR feature = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        .pNext = (void *)info->pNext,
        .pipelineExecutableInfo = VK_TRUE,
    };
    const char *names[info->enabledExtensionCount + 1];
    VkDeviceCreateInfo extended = *info;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        names[i] = info->ppEnabledExtensionNames[i];
    names[extended.enabledExtensionCount++] = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
    extended.ppEnabledExtensionNames = names;
    if (!find_in_chain(info->pNext, feature.sType))
        extended.pNext = &feature;
    return next_create_device(physical, record_wants_details() ? &extended : info, allocator,
                              device);
}

static PFN_vkVoidFunction device_function(VkDevice device, const char *name);
static PFN_vkVoidFunction instance_function(VkInstance instance, const char *name);

/* Our function of that name if the next layer has one too, or else the next layer's. */
static PFN_vkVoidFunction hook_or(const char *name, PFN_vkVoidFunction next)
{
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } hooks[] = {
        {"vkGetInstanceProcAddr", (PFN_vkVoidFunction)instance_function},
        {"vkGetDeviceProcAddr", (PFN_vkVoidFunction)device_function},
        {"vkCreateShaderModule", (PFN_vkVoidFunction)create_module},
        {"vkGetShaderModuleIdentifierEXT", (PFN_vkVoidFunction)identify_module},
        {"vkGetShaderModuleCreateInfoIdentifierEXT", (PFN_vkVoidFunction)identify_code},
        {"vkCreateGraphicsPipelines", (PFN_vkVoidFunction)create_graphics},
        {"vkCreateComputePipelines", (PFN_vkVoidFunction)create_compute},
        {"vkCreateRayTracingPipelinesKHR", (PFN_vkVoidFunction)create_ray_tracing},
        {"vkCreateShadersEXT", (PFN_vkVoidFunction)create_shaders},
    };
    for (size_t i = 0; next && i < sizeof hooks / sizeof *hooks; i++)
        if (strcmp(name, hooks[i].name) == 0)
            return hooks[i].function;
    return next;
}

static PFN_vkVoidFunction device_function(VkDevice device, const char *name)
{
    return hook_or(name, next_device_function(device, name));
}

static PFN_vkVoidFunction instance_function(VkInstance instance, const char *name)
{
    if (strcmp(name, "vkCreateInstance") == 0)
        return (PFN_vkVoidFunction)create_instance;
    /* The layer above may ask for this with no instance. */
    if (strcmp(name, "vkCreateDevice") == 0)
        return (PFN_vkVoidFunction)create_device;
    return hook_or(name, next_instance_function(instance, name));
}

__attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = instance_function;
    pVersionStruct->pfnGetDeviceProcAddr = device_function;
    return VK_SUCCESS;
}
