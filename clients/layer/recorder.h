/*
 * Fossilize records the shaders that reach it, and Steam shares them between players. Below this
 * layer it would record our output as the game's, so the layer must then change nothing.
 */
#ifndef SPVCACHE_LAYER_RECORDER_H
#define SPVCACHE_LAYER_RECORDER_H

#include <stdbool.h>
#include <vulkan/vk_layer.h>

/* `link` is the loader's for this layer in vkCreateDevice, before the chain is advanced. */
bool recorder_is_below(const VkLayerDeviceLink *link);

#endif
