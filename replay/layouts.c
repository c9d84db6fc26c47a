#include "replay/layouts.h"

#include "replay/refusal.h"

#define TYPE(name) (1U << VK_DESCRIPTOR_TYPE_##name)

enum {
    /* Drivers make a table as long as the highest binding, and add up sizes in 32 bits. */
    MAX_BINDING = 1 << 20,
    MAX_DESCRIPTORS = 1 << 25,
    STAGE_BITS = 14,
};

typedef struct DescriptorLimit {
    const char *name;
    size_t offset;
    uint32_t types;
    bool is_per_stage;
} DescriptorLimit;

#define LIMIT(name) #name, offsetof(VkPhysicalDeviceLimits, name)

static const DescriptorLimit descriptor_limits[] = {
    {LIMIT(maxPerStageDescriptorSamplers), TYPE(SAMPLER) | TYPE(COMBINED_IMAGE_SAMPLER), true},
    {LIMIT(maxPerStageDescriptorUniformBuffers),
     TYPE(UNIFORM_BUFFER) | TYPE(UNIFORM_BUFFER_DYNAMIC), true},
    {LIMIT(maxPerStageDescriptorStorageBuffers),
     TYPE(STORAGE_BUFFER) | TYPE(STORAGE_BUFFER_DYNAMIC), true},
    {LIMIT(maxPerStageDescriptorSampledImages),
     TYPE(COMBINED_IMAGE_SAMPLER) | TYPE(SAMPLED_IMAGE) | TYPE(UNIFORM_TEXEL_BUFFER), true},
    {LIMIT(maxPerStageDescriptorStorageImages), TYPE(STORAGE_IMAGE) | TYPE(STORAGE_TEXEL_BUFFER),
     true},
    {LIMIT(maxPerStageDescriptorInputAttachments), TYPE(INPUT_ATTACHMENT), true},
    {LIMIT(maxDescriptorSetUniformBuffersDynamic), TYPE(UNIFORM_BUFFER_DYNAMIC), false},
    {LIMIT(maxDescriptorSetStorageBuffersDynamic), TYPE(STORAGE_BUFFER_DYNAMIC), false},
};

Layout layout_of(const Item *item)
{
    const VkPipelineLayoutCreateInfo *info = item->decoded.info;
    return (Layout){info->setLayoutCount, info->pSetLayouts, info->pushConstantRangeCount,
                    info->pPushConstantRanges};
}

/* A library's layout may leave a set out. */
static const VkDescriptorSetLayoutCreateInfo *set_at(Layout layout, uint32_t index)
{
    static const VkDescriptorSetLayoutCreateInfo empty;
    return index < layout.set_count && layout.sets[index]
               ? item_of(layout.sets[index])->decoded.info
               : &empty;
}

bool layout_check_set(const VkDescriptorSetLayoutCreateInfo *set, ReplayOutcome *outcome)
{
    uint64_t descriptors = 0;
    for (uint32_t i = 0; i < set->bindingCount; i++) {
        descriptors += set->pBindings[i].descriptorCount;
        if (set->pBindings[i].binding >= MAX_BINDING)
            return refuse(outcome, REPLAY_INVALID, "a binding's number is too high");
    }
    return descriptors <= MAX_DESCRIPTORS ||
           refuse(outcome, REPLAY_INVALID, "a set has too many descriptors");
}

static uint64_t count_descriptors(Layout layout, const DescriptorLimit *limit)
{
    uint64_t counts[STAGE_BITS] = {0};
    uint64_t most = 0;
    for (uint32_t index = 0; index < layout.set_count; index++) {
        const VkDescriptorSetLayoutCreateInfo *set = set_at(layout, index);
        if (limit->is_per_stage &&
            set->flags & (VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT |
                          VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT))
            continue;
        for (uint32_t i = 0; i < set->bindingCount; i++) {
            const VkDescriptorSetLayoutBinding *binding = &set->pBindings[i];
            bool is_counted =
                binding->descriptorType < 32 && limit->types >> binding->descriptorType & 1;
            uint32_t stages = !is_counted ? 0 : limit->is_per_stage ? binding->stageFlags : 1;
            for (int bit = 0; bit < STAGE_BITS && stages >> bit != 0; bit++) {
                counts[bit] += stages >> bit & 1 ? binding->descriptorCount : 0;
                most = counts[bit] > most ? counts[bit] : most;
            }
        }
    }
    return most;
}

bool layout_check(const Device *device, Layout layout, ReplayOutcome *outcome)
{
    const VkPhysicalDeviceLimits *limits = &device->gpu.properties.core.properties.limits;
    for (uint32_t i = 0; i < layout.range_count; i++)
        if ((uint64_t)layout.ranges[i].offset + layout.ranges[i].size >
            limits->maxPushConstantsSize)
            return refuse(outcome, REPLAY_UNSUPPORTED, "maxPushConstantsSize");
    for (size_t i = 0; i < COUNT(descriptor_limits); i++) {
        const DescriptorLimit *limit = &descriptor_limits[i];
        uint32_t most = 0;
        memcpy(&most, (const char *)limits + limit->offset, sizeof most);
        if (count_descriptors(layout, limit) > most)
            return refuse(outcome, REPLAY_UNSUPPORTED, "%s", limit->name);
    }
    return true;
}

static bool can_hold(VkDescriptorType type, VariableKind kind)
{
    bool is_buffer = type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ||
                     (type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER &&
                      type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC);
    return type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT || is_buffer == (kind == VARIABLE_BUFFER);
}

bool layout_check_variable(Layout layout, const ShaderVariable *variable, ReplayOutcome *outcome)
{
    const VkDescriptorSetLayoutCreateInfo *set = set_at(layout, variable->set);
    for (uint32_t i = 0; i < set->bindingCount; i++)
        if (set->pBindings[i].binding == variable->number &&
            can_hold(set->pBindings[i].descriptorType, variable->kind))
            return true;
    return refuse(outcome, REPLAY_INVALID, "the layout has nothing fit for binding %u of set %u",
                  variable->number, variable->set);
}
