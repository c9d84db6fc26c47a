/* A copy of one call's pipeline create infos, whose stages name other code. */
#ifndef SPVCACHE_LAYER_REWRITE_H
#define SPVCACHE_LAYER_REWRITE_H

#include "clients/layer/state.h"

/* The application's create infos, all of one type. They are never written to. */
typedef struct PipelineInfos {
    VkStructureType type;
    const void *first;
    uint32_t count;
} PipelineInfos;

typedef struct Site Site;

typedef struct Rewrite {
    const void *infos; /* for the driver: the copy if anything is replaced, else the originals */
    bool replaced;
    /* The rest is rewrite.c's own. */
    Device *device;
    void *copy;
    VkPipelineShaderStageCreateInfo *stages;
    Site *sites;
    size_t site_count;
    SpvcacheResult *results;
    size_t result_count;
} Rewrite;

/* Each stage gets its variant, and chained code its optimized form, where they are to be had. */
Rewrite rewrite_optimized(Device *device, PipelineInfos infos);

/* Each stage whose module holds our code gets the original back. */
Rewrite rewrite_original(Device *device, PipelineInfos infos);

/* Once the driver has finished with `infos`. Harmless a second time. */
void rewrite_release(Rewrite *rewrite);

#endif
