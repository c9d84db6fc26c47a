/* From a pipeline's stages to the variants that they ask for. */
#ifndef SPVCACHE_TOOLS_WARM_STAGES_H
#define SPVCACHE_TOOLS_WARM_STAGES_H

#include "tools/warm/warm.h"

typedef struct Variant {
    const Source *source; /* that has the module */
    const Module *module;
    uint64_t key; /* the same for stages that get the same cache entry */
    char *entry;
    uint32_t stage;
    SpecValues values;
} Variant;

/* stages.c */

/* Makes the indexes for stages_find_module, without the modules that are known to be damaged. */
void stages_index_modules(Warm *warm);

/* Looks in `*source` first, and then points it at the source that has the module. NULL for none. */
Module *stages_find_module(const Warm *warm, const Source **source, uint64_t hash);

/* False if the stage's values are malformed, in which case the layer asks for nothing either. */
bool stages_make_variant(const FozStage *stage, const Source *source, const Module *module,
                         Variant *variant);
void variant_release(Variant *variant);

/* variants.c */

/* Reorders the list, and moves the progress on by `steps`. True if all need no asking again. */
bool variants_ask(Warm *warm, Variant *variants, size_t count, size_t steps);

#endif
