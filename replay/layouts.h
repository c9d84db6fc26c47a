/* Checks descriptor sets and push constants against a device, and shaders against them. */
#ifndef SPVCACHE_REPLAY_LAYOUTS_H
#define SPVCACHE_REPLAY_LAYOUTS_H

#include "replay/items.h"

/* Of a pipeline layout or a shader object. The handles are items. */
typedef struct Layout {
    uint32_t set_count;
    const VkDescriptorSetLayout *sets;
    uint32_t range_count;
    const VkPushConstantRange *ranges;
} Layout;

/* Takes an item of a pipeline layout. */
Layout layout_of(const Item *item);

bool layout_check_set(const VkDescriptorSetLayoutCreateInfo *set, ReplayOutcome *outcome);
bool layout_check(const Device *device, Layout layout, ReplayOutcome *outcome);

/* Drivers index their tables by a variable's set and binding. */
bool layout_check_variable(Layout layout, const ShaderVariable *variable, ReplayOutcome *outcome);

#endif
