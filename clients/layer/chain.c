/* The extending structures that have been reviewed: none of them depends on a shader's bytes. */
#include "clients/layer/chain.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

/* NV's shader groups are left out: the first group must repeat the pipeline's own stages. */
static bool extends_pipeline(uint32_t type)
{
    switch (type) {
    case VK_STRUCTURE_TYPE_ATTACHMENT_SAMPLE_COUNT_INFO_AMD:
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT:
    case VK_STRUCTURE_TYPE_MULTIVIEW_PER_VIEW_ATTRIBUTES_INFO_NVX:
    case VK_STRUCTURE_TYPE_PIPELINE_COMPILER_CONTROL_CREATE_INFO_AMD:
    case VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO:
    case VK_STRUCTURE_TYPE_PIPELINE_DISCARD_RECTANGLE_STATE_CREATE_INFO_EXT:
    case VK_STRUCTURE_TYPE_PIPELINE_FRAGMENT_SHADING_RATE_ENUM_STATE_CREATE_INFO_NV:
    case VK_STRUCTURE_TYPE_PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR:
    case VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR:
    case VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO:
    case VK_STRUCTURE_TYPE_PIPELINE_REPRESENTATIVE_FRAGMENT_TEST_STATE_CREATE_INFO_NV:
    case VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT:
    case TYPE_CLUSTER_ACCELERATION_STRUCTURE_INFO:
    case TYPE_COMPUTE_PIPELINE_INDIRECT_BUFFER_INFO:
    case TYPE_CUSTOM_RESOLVE_INFO:
    case TYPE_FRAGMENT_DENSITY_MAP_LAYERED_INFO:
    case TYPE_PIPELINE_BINARY_INFO:
    case TYPE_PIPELINE_CREATE_FLAGS_2:
    case TYPE_RENDERING_ATTACHMENT_LOCATION_INFO:
    case TYPE_RENDERING_INPUT_ATTACHMENT_INDEX_INFO:
        return true;
    default:
        return false;
    }
}

/* 0 for a structure that does not extend a shader. */
static size_t size_of_shader_extension(uint32_t type)
{
    switch (type) {
    case VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT:
        return sizeof(VkDebugUtilsObjectNameInfoEXT);
    case VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT:
        return sizeof(VkPipelineRobustnessCreateInfoEXT);
    case VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT:
        return sizeof(VkPipelineShaderStageModuleIdentifierCreateInfoEXT);
    case VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO:
        return sizeof(VkPipelineShaderStageRequiredSubgroupSizeCreateInfo);
    case VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO:
        return sizeof(VkShaderModuleCreateInfo);
    case VK_STRUCTURE_TYPE_SHADER_MODULE_VALIDATION_CACHE_CREATE_INFO_EXT:
        return sizeof(VkShaderModuleValidationCacheCreateInfoEXT);
    case VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT:
        return sizeof(VkValidationFeaturesEXT);
    case TYPE_SHADER_DESCRIPTOR_MAPPING_INFO:
        return sizeof(CountedList);
    default:
        return 0;
    }
}

static bool extends_shader(uint32_t type)
{
    return size_of_shader_extension(type) != 0;
}

const void *chain_find(const void *chain, uint32_t type)
{
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

static bool all_known(const Trace *trace, const void *chain, bool (*is_known)(uint32_t type))
{
    const VkBaseInStructure *link = chain;
    while (link && is_known(link->sType))
        link = link->pNext;
    if (link)
        trace_log(trace, "a call passes through untouched: structure type %u is unknown",
                  (unsigned)link->sType);
    return !link;
}

bool chain_suits_pipeline(const Trace *trace, const void *chain)
{
    return all_known(trace, chain, extends_pipeline);
}

bool chain_suits_shader(const Trace *trace, const void *chain)
{
    return all_known(trace, chain, extends_shader);
}

static size_t room_for(const VkBaseInStructure *link)
{
    size_t size = size_of_shader_extension(link->sType);
    return (size + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
}

void *chain_with_code(const void *chain, const void *code, size_t size)
{
    const void *last = chain_find(chain, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    size_t room = sizeof(VkShaderModuleCreateInfo);
    for (const VkBaseInStructure *link = chain; link != last; link = link->pNext)
        room += room_for(link);
    char *head = malloc(room);
    if (!head)
        return NULL;

    char *place = head;
    for (const VkBaseInStructure *link = chain; link != last; link = link->pNext) {
        VkBaseInStructure *copy = memcpy(place, link, size_of_shader_extension(link->sType));
        place += room_for(link);
        copy->pNext = (const VkBaseInStructure *)place;
    }
    VkShaderModuleCreateInfo *module = memcpy(place, last, sizeof *module);
    module->pCode = code;
    module->codeSize = size;
    return head;
}
