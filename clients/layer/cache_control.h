/* Turns on pipelineCreationCacheControl, without which a driver cannot be asked what it has. */
#ifndef SPVCACHE_LAYER_CACHE_CONTROL_H
#define SPVCACHE_LAYER_CACHE_CONTROL_H

#include "clients/layer/state.h"

/* Each takes a copy of the application's create info, whose new parts are put in `scratch`. */

/* A Vulkan 1.0 instance needs an extension before a device of it can be given any feature. */
void cache_control_prepare_instance(Scratch *scratch, VkInstanceCreateInfo *info);

/* False, with `info` as it was, if the device will not have the feature. */
bool cache_control_enable(Scratch *scratch, const Instance *instance, VkPhysicalDevice physical,
                          VkDeviceCreateInfo *info);

#endif
