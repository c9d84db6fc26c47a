/* Where each kind of pipeline has its stages, and when they count. */
#include "clients/layer/pipeline_info.h"

#include "clients/layer/chain.h"

#include <string.h>

size_t pipeline_info_size(VkStructureType type)
{
    switch (type) {
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO:
        return sizeof(VkGraphicsPipelineCreateInfo);
    case VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO:
        return sizeof(VkComputePipelineCreateInfo);
    case VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR:
        return sizeof(VkRayTracingPipelineCreateInfoKHR);
    case VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_NV:
        return sizeof(VkRayTracingPipelineCreateInfoNV);
    default:
        return 0;
    }
}

/* How all but a compute pipeline's info start; that one is the same up to `flags`. */
typedef struct __attribute__((may_alias)) CommonStart {
    VkStructureType sType;
    const void *pNext;
    VkPipelineCreateFlags flags;
    uint32_t stageCount;
    const VkPipelineShaderStageCreateInfo *pStages;
} CommonStart;

/* A library for vertex input or fragment output has none, nor has a link of libraries. */
static bool graphics_has_shaders(const void *chain, uint64_t flags)
{
    const VkGraphicsPipelineLibraryCreateInfoEXT *parts =
        chain_find(chain, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    if (parts)
        return parts->flags & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                               VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);
    const VkPipelineLibraryCreateInfoKHR *linked =
        chain_find(chain, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    return !(flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) && !(linked && linked->libraryCount > 0);
}

PipelineView pipeline_info_view(const void *info)
{
    const CommonStart *start = info;
    const PipelineFlags2 *wider = chain_find(start->pNext, TYPE_PIPELINE_CREATE_FLAGS_2);
    uint64_t flags = wider ? wider->flags : start->flags;
    PipelineView view = {
        .chain = start->pNext,
        .forbids_compiling = flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT,
    };
    const CountedList *binaries = chain_find(start->pNext, TYPE_PIPELINE_BINARY_INFO);
    if (binaries && binaries->count > 0)
        return view;
    if (start->sType == VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO) {
        view.stages = &((const VkComputePipelineCreateInfo *)info)->stage;
        view.stage_count = 1;
    } else if (start->sType != VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO ||
               graphics_has_shaders(start->pNext, flags)) {
        view.stages = start->pStages;
        view.stage_count = start->pStages ? start->stageCount : 0;
    }
    return view;
}

VkPipelineShaderStageCreateInfo *pipeline_info_own_stages(void *info, const PipelineView *view,
                                                          VkPipelineShaderStageCreateInfo *room)
{
    CommonStart *start = info;
    if (start->sType == VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO)
        return &((VkComputePipelineCreateInfo *)info)->stage;
    start->pStages = room;
    return memcpy(room, view->stages, view->stage_count * sizeof *room);
}
