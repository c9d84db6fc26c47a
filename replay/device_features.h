/* The features of a new device: those that a game enabled, as far as the GPU has them. */
#ifndef SPVCACHE_REPLAY_DEVICE_FEATURES_H
#define SPVCACHE_REPLAY_DEVICE_FEATURES_H

#include "replay/conditions.h"
#include "replay/gpu.h"

typedef struct FeatureWishes {
    const VkDeviceCreateInfo *game;
    bool enables_all;   /* but for those of structures in the game's chain, and robustness */
    bool cache_control; /* too */
} FeatureWishes;

/*
 * Returns a chain for features_free. `abilities` comes with versions and extensions, and gains the
 * features that the GPU has or, with `enables_all`, that are enabled.
 */
VkBaseOutStructure *features_choose(const Gpu *gpu, const FeatureWishes *wishes,
                                    Abilities *abilities);
void features_free(VkBaseOutStructure *chain);

#endif
