/* One view of the create infos of graphics, compute and ray tracing pipelines. */
#ifndef SPVCACHE_LAYER_PIPELINE_INFO_H
#define SPVCACHE_LAYER_PIPELINE_INFO_H

#include "clients/layer/newer.h"

#include <stdbool.h>

typedef struct PipelineView {
    const void *chain;
    const VkPipelineShaderStageCreateInfo *stages;
    uint32_t stage_count; /* 0 where Vulkan says to ignore the stages, which may then be garbage */
    bool forbids_compiling;
} PipelineView;

/* The size of a create info of this type, or 0 if it is not one that we know. */
size_t pipeline_info_size(VkStructureType type);

PipelineView pipeline_info_view(const void *info);

/*
 * Gives a copied create info stages of its own, in `room` if it does not hold them itself, and
 * returns them. `room` has place for the view's count, which is not 0.
 */
VkPipelineShaderStageCreateInfo *pipeline_info_own_stages(void *info, const PipelineView *view,
                                                          VkPipelineShaderStageCreateInfo *room);

#endif
