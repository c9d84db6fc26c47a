/* One view of the create infos of graphics, compute and ray tracing pipelines. */
#ifndef SPVCACHE_LAYER_PIPELINE_INFO_H
#define SPVCACHE_LAYER_PIPELINE_INFO_H

#include "clients/layer/chain.h"

#define CODE_TYPE VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO

typedef VkPipelineShaderStageCreateInfo Stage;

typedef union PipelineInfo {
    /* How all start. A compute pipeline's has no `stageCount` and `pStages`. */
    struct {
        VkStructureType sType;
        const void *pNext;
        VkPipelineCreateFlags flags;
        uint32_t stageCount;
        const VkPipelineShaderStageCreateInfo *pStages;
    } any;
    VkGraphicsPipelineCreateInfo graphics;
    VkComputePipelineCreateInfo compute;
    VkRayTracingPipelineCreateInfoKHR ray_khr;
    VkRayTracingPipelineCreateInfoNV ray_nv;
} PipelineInfo;

/* What creating it means for the driver. */
typedef enum PipelineWork {
    WORK_COMPILE, /* of its own stages, or of those of its libraries anew */
    WORK_LINK,    /* of libraries as they are */
    WORK_LOAD,    /* of binaries that the application kept */
    WORK_NONE,    /* a library with state but no shader */
} PipelineWork;

typedef struct PipelineView {
    uint64_t flags; /* VkPipelineCreateFlags2 */
    PipelineWork work;
    const VkPipelineShaderStageCreateInfo *stages;
    uint32_t stage_count; /* 0 where Vulkan says to ignore the stages, which may then be garbage */
    /* A bit for each of the first stages, set by pipeline_info_code_can_gain. */
    uint32_t examined;
    uint32_t can_gain;
} PipelineView;

size_t pipeline_info_size(VkStructureType type);

/* The view points into `info`. */
PipelineView pipeline_info_view(const PipelineInfo *info);

/* The code that a stage gives in place of a module, or NULL. */
const VkShaderModuleCreateInfo *pipeline_info_chained_code(const Stage *stage);

/* stage_can_gain for a stage with chained code. The view keeps the answer, which is slow to find.
 */
bool pipeline_info_code_can_gain(PipelineView *view, uint32_t index);

/* False if the application's structures must reach the driver as they are, and only once. */
bool pipeline_info_can_be_asked(const Trace *trace, const PipelineInfo *info);

bool pipeline_info_traces_rays(const PipelineInfo *info);
bool pipeline_info_has_libraries(const PipelineInfo *info);

/* True if it has libraries and is not to be optimized anew, whether or not it has stages too. */
bool pipeline_info_links_quickly(const PipelineInfo *info);

/* True if it names another pipeline of its call, which must then stay whole. */
bool pipeline_info_has_base_index(const PipelineInfo *info);

/* These two change a copy, and fail without memory. The second needs a stage to be there. */
bool pipeline_info_forbid_compiling(Scratch *scratch, PipelineInfo *info);
VkPipelineShaderStageCreateInfo *pipeline_info_edit_stages(Scratch *scratch, PipelineInfo *info);

#endif
