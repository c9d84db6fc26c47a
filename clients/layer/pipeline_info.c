/* Where each kind of pipeline has its stages, and when they count. */
#include "clients/layer/pipeline_info.h"

#include "clients/lib/stage.h"

size_t pipeline_info_size(VkStructureType type)
{
    switch (type) {
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO:
        return sizeof(VkGraphicsPipelineCreateInfo);
    case VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO:
        return sizeof(VkComputePipelineCreateInfo);
    case VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR:
        return sizeof(VkRayTracingPipelineCreateInfoKHR);
    default:
        return sizeof(VkRayTracingPipelineCreateInfoNV);
    }
}

static uint64_t flags_of(const PipelineInfo *info)
{
    const PipelineFlags2 *wider = chain_find(info->any.pNext, TYPE_PIPELINE_CREATE_FLAGS_2);
    return wider ? wider->flags : info->any.flags;
}

bool pipeline_info_has_libraries(const PipelineInfo *info)
{
    const VkPipelineLibraryCreateInfoKHR *libraries =
        chain_find(info->any.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    return libraries && libraries->libraryCount > 0;
}

/* A library for vertex input or fragment output has no stages, nor has a link of libraries. */
static PipelineView view_graphics(const PipelineInfo *pipeline, uint64_t flags)
{
    const VkGraphicsPipelineCreateInfo *info = &pipeline->graphics;
    const VkGraphicsPipelineLibraryCreateInfoEXT *parts =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    bool links = pipeline_info_has_libraries(pipeline);
    bool has_stages =
        parts ? parts->flags & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                                VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT)
              : !links && !(flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR);
    if (has_stages && info->stageCount > 0 && info->pStages)
        return (PipelineView){flags, WORK_COMPILE, info->pStages, .stage_count = info->stageCount};
    bool optimizes = flags & VK_PIPELINE_CREATE_LINK_TIME_OPTIMIZATION_BIT_EXT;
    return (PipelineView){flags, .work = !links ? WORK_NONE : optimizes ? WORK_COMPILE : WORK_LINK};
}

PipelineView pipeline_info_view(const PipelineInfo *info)
{
    uint64_t flags = flags_of(info);
    const PipelineBinaries *binaries = chain_find(info->any.pNext, TYPE_PIPELINE_BINARY_INFO);
    if (binaries && binaries->binaryCount > 0)
        return (PipelineView){flags, .work = WORK_LOAD};
    switch (info->any.sType) {
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO:
        return view_graphics(info, flags);
    case VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO:
        return (PipelineView){flags, WORK_COMPILE, &info->compute.stage, .stage_count = 1};
    default:
        return (PipelineView){flags, WORK_COMPILE, info->any.pStages,
                              .stage_count = info->any.pStages ? info->any.stageCount : 0};
    }
}

const VkShaderModuleCreateInfo *pipeline_info_chained_code(const Stage *stage)
{
    return stage->module ? NULL : chain_find(stage->pNext, CODE_TYPE);
}

bool pipeline_info_can_be_asked(const Trace *trace, const PipelineInfo *info)
{
    /* The first may not be combined with the question. The others are for tools and for caches of
     * the application's own, which expect the same code on every launch. */
    static const uint64_t excluded =
        VK_PIPELINE_CREATE_DEFER_COMPILE_BIT_NV | PIPELINE_CAPTURES_BINARIES |
        VK_PIPELINE_CREATE_RAY_TRACING_SHADER_GROUP_HANDLE_CAPTURE_REPLAY_BIT_KHR;
    PipelineView view = pipeline_info_view(info);
    /* The first of NV's shader groups must name the same modules as its pipeline. */
    if (view.work != WORK_COMPILE || (view.flags & excluded) ||
        chain_find(info->any.pNext,
                   VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV))
        return false;
    for (uint32_t i = 0; i < view.stage_count; i++)
        if (!chain_is_known(trace, view.stages[i].pNext))
            return false;
    return chain_is_known(trace, info->any.pNext);
}

bool pipeline_info_code_can_gain(PipelineView *view, uint32_t index)
{
    uint32_t bit = index < 32 ? UINT32_C(1) << index : 0;
    if (view->examined & bit)
        return view->can_gain & bit;
    const VkShaderModuleCreateInfo *chained = pipeline_info_chained_code(&view->stages[index]);
    bool can_gain = stage_can_gain(chained->pCode, chained->codeSize);
    view->examined |= bit;
    view->can_gain |= can_gain ? bit : 0;
    return can_gain;
}

bool pipeline_info_traces_rays(const PipelineInfo *info)
{
    return info->any.sType != VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO &&
           info->any.sType != VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO;
}

bool pipeline_info_links_quickly(const PipelineInfo *info)
{
    return pipeline_info_has_libraries(info) &&
           !(flags_of(info) & VK_PIPELINE_CREATE_LINK_TIME_OPTIMIZATION_BIT_EXT);
}

bool pipeline_info_has_base_index(const PipelineInfo *info)
{
    if (!(flags_of(info) & VK_PIPELINE_CREATE_DERIVATIVE_BIT))
        return false;
    switch (info->any.sType) {
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO:
        return info->graphics.basePipelineIndex >= 0;
    case VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO:
        return info->compute.basePipelineIndex >= 0;
    case VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR:
        return info->ray_khr.basePipelineIndex >= 0;
    default:
        return info->ray_nv.basePipelineIndex >= 0;
    }
}

bool pipeline_info_forbid_compiling(Scratch *scratch, PipelineInfo *info)
{
    if (!chain_find(info->any.pNext, TYPE_PIPELINE_CREATE_FLAGS_2)) {
        info->any.flags |= VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
        return true;
    }
    PipelineFlags2 *wider = chain_edit(scratch, &info->any.pNext, TYPE_PIPELINE_CREATE_FLAGS_2);
    if (wider)
        wider->flags |= VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    return wider != NULL;
}

VkPipelineShaderStageCreateInfo *pipeline_info_edit_stages(Scratch *scratch, PipelineInfo *info)
{
    if (info->any.sType == VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO)
        return &info->compute.stage;
    VkPipelineShaderStageCreateInfo *stages =
        scratch_copy(scratch, info->any.pStages, info->any.stageCount * sizeof *stages);
    if (stages)
        info->any.pStages = stages;
    return stages;
}
