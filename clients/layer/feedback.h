/*
 * Learns from a pipeline's creation feedback whether the driver compiled it, which saves asking
 * first. Vulkan's flag for a hit leaves out the driver's own cache. But RADV charges time to a
 * stage only when it compiles that, so after a hit every stage's duration is exactly 0.
 */
#ifndef SPVCACHE_LAYER_FEEDBACK_H
#define SPVCACHE_LAYER_FEEDBACK_H

#include "clients/layer/pipeline_info.h"

typedef struct Feedback Feedback;

/* NULL without memory, and for a pipeline whose feedback would not tell or is the application's. */
Feedback *feedback_new(Scratch *scratch, const PipelineInfo *info, const PipelineView *view);

/* `info` is a copy. */
void feedback_attach(Feedback *feedback, PipelineInfo *info);

/* For a pipeline that was made: TALLY_COMPILED, TALLY_DRIVER_HAD or TALLY_NOT_ASKED. */
TallyCounter feedback_origin(const Feedback *feedback);

#endif
