#include "replay/create.h"

#include "replay/parent.h"

#include <stdlib.h>
#include <string.h>

/* Handles have 64 bits and are passed alike, so these serve for every kind. */
typedef VkResult(VKAPI_PTR *Create)(VkDevice, const void *info, const void *allocator, uint64_t *);
typedef VkResult(VKAPI_PTR *CreatePipelines)(VkDevice, uint64_t cache, uint32_t count,
                                             const void *infos, const void *allocator, uint64_t *);
typedef VkResult(VKAPI_PTR *CreateDeferrable)(VkDevice, uint64_t operation, uint64_t cache,
                                              uint32_t count, const void *infos,
                                              const void *allocator, uint64_t *);
typedef VkResult(VKAPI_PTR *CreateShaders)(VkDevice, uint32_t count, const void *infos,
                                           const void *allocator, uint64_t *);
typedef void(VKAPI_PTR *Destroy)(VkDevice, uint64_t handle, const void *allocator);

static const char *const nouns[] = {
    [OBJECT_CODE] = "ShaderModule",
    [OBJECT_SAMPLER_CONVERSION] = "SamplerYcbcrConversion",
    [OBJECT_SAMPLER] = "Sampler",
    [OBJECT_SET_LAYOUT] = "DescriptorSetLayout",
    [OBJECT_PIPELINE_LAYOUT] = "PipelineLayout",
    [OBJECT_RENDER_PASS] = "RenderPass",
    [OBJECT_PIPELINE] = "Pipeline",
    [OBJECT_SHADERS] = "ShaderEXT",
};

/* One that a version took in may be there only under its extension's name. */
static PFN_vkVoidFunction find_function(const Device *device, const char *verb, const char *noun)
{
    char name[64];
    char *end = stpcpy(stpcpy(name, verb), noun);
    PFN_vkVoidFunction function = device->get_address(device->handle, name);
    stpcpy(end, "KHR");
    return function ? function : device->get_address(device->handle, name);
}

static const char *noun_for_creating(ObjectKind kind, VkStructureType type)
{
    switch (type) {
    case VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2:
        return "RenderPass2";
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO:
        return "GraphicsPipelines";
    case VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO:
        return "ComputePipelines";
    case VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR:
        return "RayTracingPipelinesKHR";
    case VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_NV:
        return "RayTracingPipelinesNV";
    default:
        return kind == OBJECT_SHADERS ? "ShadersEXT" : nouns[kind];
    }
}

static VkResult create_shaders(const Device *device, CreateShaders create, const Decoded *decoded)
{
    uint64_t *handles = parent_checked(calloc(decoded->count, sizeof *handles));
    VkResult result = create(device->handle, decoded->count, decoded->info, NULL, handles);
    for (uint32_t i = 0; i < decoded->count; i++)
        destroy_object(device, OBJECT_SHADERS, handles[i]);
    free(handles);
    return result;
}

VkResult create_object(const Device *device, const Object *object, const Decoded *decoded,
                       uint64_t *handle)
{
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = object->size, .pCode = object->bytes};
    const VkBaseInStructure *info = object->kind == OBJECT_CODE ? (void *)&module : decoded->info;
    PFN_vkVoidFunction function =
        find_function(device, "vkCreate", noun_for_creating(object->kind, info->sType));
    if (!function)
        return VK_ERROR_EXTENSION_NOT_PRESENT;
    if (object->kind == OBJECT_SHADERS)
        return create_shaders(device, (CreateShaders)function, decoded);
    if (info->sType == VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR)
        return ((CreateDeferrable)function)(device->handle, 0, 0, 1, info, NULL, handle);
    if (object->kind == OBJECT_PIPELINE)
        return ((CreatePipelines)function)(device->handle, 0, 1, info, NULL, handle);
    return ((Create)function)(device->handle, info, NULL, handle);
}

void destroy_object(const Device *device, ObjectKind kind, uint64_t handle)
{
    if (handle != 0)
        ((Destroy)find_function(device, "vkDestroy", nouns[kind]))(device->handle, handle, NULL);
}
