/* Turns on the device features by which a driver is asked what it has. */
#ifndef SPVCACHE_LAYER_FEATURES_H
#define SPVCACHE_LAYER_FEATURES_H

#include "clients/layer/state.h"

/* `info` is a copy of the application's create info, whose new parts are put in `scratch`. */

/* A Vulkan 1.0 instance needs an extension before a device of it can be given any feature. */
void features_prepare_instance(Scratch *scratch, VkInstanceCreateInfo *info);

/* These are false, with `info` as it was, if the device will not have the feature. */
bool features_enable_cache_control(Scratch *scratch, const Instance *instance,
                                   VkPhysicalDevice physical, VkDeviceCreateInfo *info);
bool features_enable_feedback(Scratch *scratch, const Instance *instance, VkPhysicalDevice physical,
                              VkDeviceCreateInfo *info);
bool features_enable_identifiers(Scratch *scratch, const Instance *instance,
                                 VkPhysicalDevice physical, VkDeviceCreateInfo *info);

bool features_have_identifiers(const VkDeviceCreateInfo *info);

#endif
