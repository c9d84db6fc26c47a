/* Optimizes the stages of a graphics pipeline together. */
#ifndef SPVCACHE_PASSES_LINK_H
#define SPVCACHE_PASSES_LINK_H

#include "passes/optimize.h"

typedef struct LinkedStage {
    const void *code;
    size_t size;
    OptimizeOptions options;
    /* These are set by the call. */
    OptimizeResult result; /* as from optimize(), but its code is good until `storage` is freed */
    void *storage;         /* the caller's to free; NULL unless it was optimized */
    size_t place;          /* in the pipeline, from 0 */
} LinkedStage;

/*
 * Optimizes each stage, and removes the outputs that the next does not read and the inputs that are
 * then unused. Takes one or more stages in any order. One that the optimizer declines comes back as
 * it is, and the stage before it keeps its outputs.
 *
 * Gives NULL, or the stage that is invalid or does not fit, whose result says why. Then no stage
 * has any storage or result to use.
 */
const LinkedStage *optimize_linked(Optimizer *optimizer, LinkedStage *stages, size_t count);

#endif
