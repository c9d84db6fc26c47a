/*
 * A layer that takes over one function of one device. Its manifest must name
 * small_layer_instance_function and small_layer_device_function.
 */
#ifndef SPVCACHE_TESTS_SUPPORT_PROGRAMS_SMALL_LAYER_H
#define SPVCACHE_TESTS_SUPPORT_PROGRAMS_SMALL_LAYER_H

#include <vulkan/vulkan_core.h>

typedef struct LayerHook {
    const char *name;
    PFN_vkVoidFunction function;
} LayerHook;

/* Each layer defines it. */
extern const LayerHook small_layer_hook;

/* The function that the hook stands in front of. */
PFN_vkVoidFunction small_layer_next(VkDevice device);

#endif
