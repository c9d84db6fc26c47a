/* The registry has no table of these rules. The decoder has refused whatever needs an extension
 * that the device lacks. */
#include "replay/rules.h"

#include "recording/schema_names.h"
#include "replay/parent.h"
#include "replay/refusal.h"

#include <stdlib.h>
#include <string.h>

typedef enum Test {
    NEEDS_UNLESS_ZERO, /* the feature */
    NEEDS_FOR_BITS,
    NEEDS_FOR_RANGE,
    NEEDS_FOR_STATE,
    AT_MOST, /* the limit */
    BELOW,
    AT_LEAST,
    BITS_BELOW,
    AMONG_BITS,
    FORMAT_FOR_VERTICES,
    FORMAT_FOR_ATTACHMENTS,
} Test;

typedef struct DeviceRule {
    const char *structure; /* a part of its name */
    const char *member;    /* likewise; the rules for one member are together */
    Test test;
    const char *name; /* of the feature or limit */
    uint32_t first;   /* bits, the start of a range, or the limit's offset in GpuProperties */
    uint32_t last;
} DeviceRule;

#define NEEDS(feature) NEEDS_UNLESS_ZERO, #feature, 0, 0
#define BITS_NEED(bits, feature) NEEDS_FOR_BITS, #feature, bits, 0
#define RANGE_NEEDS(first, last, feature) NEEDS_FOR_RANGE, #feature, first, last
#define PROPERTY(test, group, name) test, #name, offsetof(GpuProperties, group.name), 0
#define LIMIT(test, name) PROPERTY(test, core.properties.limits, name)
#define SPECIAL(test) test, NULL, 0, 0

static const DeviceRule rules[] = {
    {"Sampler", "anisotropyEnable", NEEDS(samplerAnisotropy)},
    {"SamplerYcbcrConversionCreate", "format", NEEDS(samplerYcbcrConversion)},
    {"SamplerCreate", "borderColor",
     RANGE_NEEDS(VK_BORDER_COLOR_FLOAT_CUSTOM_EXT, VK_BORDER_COLOR_INT_CUSTOM_EXT,
                 customBorderColors)},
    {"SetLayoutBinding", "descriptorType",
     RANGE_NEEDS(VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK, VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK,
                 inlineUniformBlock)},
    {"SetLayoutBinding", "descriptorType",
     RANGE_NEEDS(VK_DESCRIPTOR_TYPE_MUTABLE_EXT, VK_DESCRIPTOR_TYPE_MUTABLE_EXT,
                 mutableDescriptorType)},
    {"BindingFlags", "pBindingFlags",
     BITS_NEED(VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT, descriptorBindingPartiallyBound)},
    {"BindingFlags", "pBindingFlags",
     BITS_NEED(VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT,
               descriptorBindingVariableDescriptorCount)},
    {"", "setLayoutCount", LIMIT(AT_MOST, maxBoundDescriptorSets)},

    {"AttachmentDescription", "format", SPECIAL(FORMAT_FOR_ATTACHMENTS)},
    {"AttachmentDescription", "samples", LIMIT(AMONG_BITS, framebufferColorSampleCounts)},
    {"PipelineRendering", "AttachmentFormat", SPECIAL(FORMAT_FOR_ATTACHMENTS)},
    {"", "colorAttachmentCount", LIMIT(AT_MOST, maxColorAttachments)},
    {"", "viewMask", PROPERTY(BITS_BELOW, multiview, maxMultiviewViewCount)},
    {"", "pViewMasks", PROPERTY(BITS_BELOW, multiview, maxMultiviewViewCount)},

    {"", "requiredSubgroupSize", PROPERTY(AT_MOST, subgroup_sizes, maxSubgroupSize)},
    {"", "requiredSubgroupSize", PROPERTY(AT_LEAST, subgroup_sizes, minSubgroupSize)},
    {"ShaderStageCreate", "flags",
     BITS_NEED(VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT, computeFullSubgroups)},
    {"GraphicsPipelineLibraryCreate", "flags", NEEDS(graphicsPipelineLibrary)},
    {"RayTracingPipeline", "maxPipelineRayRecursionDepth",
     PROPERTY(AT_MOST, ray_tracing, maxRayRecursionDepth)},
    {"DynamicState", "pDynamicStates", SPECIAL(NEEDS_FOR_STATE)},

    {"VertexInput", "vertexBindingDescriptionCount", LIMIT(AT_MOST, maxVertexInputBindings)},
    {"VertexInput", "vertexAttributeDescriptionCount", LIMIT(AT_MOST, maxVertexInputAttributes)},
    {"VkVertexInput", "binding", LIMIT(BELOW, maxVertexInputBindings)},
    {"VkVertexInput", "stride", LIMIT(AT_MOST, maxVertexInputBindingStride)},
    {"VkVertexInput", "location", LIMIT(BELOW, maxVertexInputAttributes)},
    {"VkVertexInput", "offset", LIMIT(AT_MOST, maxVertexInputAttributeOffset)},
    {"VkVertexInput", "format", SPECIAL(FORMAT_FOR_VERTICES)},
    {"Tessellation", "patchControlPoints", LIMIT(AT_MOST, maxTessellationPatchSize)},
    {"Viewport", "viewportCount", LIMIT(AT_MOST, maxViewports)},
    {"Viewport", "scissorCount", LIMIT(AT_MOST, maxViewports)},
    {"Viewport", "negativeOneToOne", NEEDS(depthClipControl)},

    {"Rasterization", "depthClampEnable", NEEDS(depthClamp)},
    {"Rasterization", "depthClipEnable", NEEDS(depthClipEnable)},
    {"Rasterization", "polygonMode",
     RANGE_NEEDS(VK_POLYGON_MODE_LINE, VK_POLYGON_MODE_POINT, fillModeNonSolid)},
    {"Rasterization", "rasterizationStream", NEEDS(geometryStreams)},
    {"Rasterization", "provokingVertexMode", NEEDS(provokingVertexLast)},
    {"Rasterization", "lineRasterizationMode", RANGE_NEEDS(1, 1, rectangularLines)},
    {"Rasterization", "lineRasterizationMode", RANGE_NEEDS(2, 2, bresenhamLines)},
    {"Rasterization", "lineRasterizationMode", RANGE_NEEDS(3, 3, smoothLines)},
    {"Multisample", "rasterizationSamples",
     LIMIT(AMONG_BITS, framebufferNoAttachmentsSampleCounts)},
    {"Multisample", "sampleShadingEnable", NEEDS(sampleRateShading)},
    {"Multisample", "alphaToOneEnable", NEEDS(alphaToOne)},
    {"DepthStencil", "depthBoundsTestEnable", NEEDS(depthBounds)},
    {"PipelineColor", "attachmentCount", LIMIT(AT_MOST, maxColorAttachments)},
    {"ColorBlend", "logicOpEnable", NEEDS(logicOp)},
    {"ColorBlend", "BlendFactor",
     RANGE_NEEDS(VK_BLEND_FACTOR_SRC1_COLOR, VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA, dualSrcBlend)},
};

typedef struct Walk {
    const RuleIndex *index;
    ReplayOutcome *outcome;
} Walk;

/* A pattern that starts with a capital is a later word of the name. */
static bool names_member(const char *pattern, const char *name)
{
    return pattern[0] <= 'Z' ? strstr(name, pattern) != NULL : strcmp(name, pattern) == 0;
}

void rules_open(RuleIndex *index, const Device *device)
{
    *index = (RuleIndex){device, parent_checked(calloc(UINT16_MAX + UINT8_MAX, 1))};
    for (const Structure *s = schema_structures; s < schema_structures + schema_structure_count;
         s++)
        for (size_t rule = COUNT(rules); rule-- > 0;)
            for (size_t i = 0;
                 i < s->member_count && strstr(schema_structure_name(s), rules[rule].structure);
                 i++)
                if (names_member(rules[rule].member, schema_member_name(&schema_members_of(s)[i])))
                    index->first_rules[s->first_member + i] = (uint8_t)(rule + 1);
}

void rules_close(RuleIndex *index)
{
    free(index->first_rules);
}

static bool check_format(const Walk *walk, Test test, VkFormat format)
{
    const Gpu *gpu = &walk->index->device->gpu;
    if (format == VK_FORMAT_UNDEFINED)
        return test == FORMAT_FOR_ATTACHMENTS ||
               refuse(walk->outcome, REPLAY_INVALID, "a vertex attribute has no format");
    VkFormatProperties has;
    gpu->get_format_properties(gpu->physical, format, &has);
    bool is_supported = test == FORMAT_FOR_VERTICES
                            ? has.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT
                            : (has.optimalTilingFeatures | has.linearTilingFeatures) &
                                  (VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT |
                                   VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT |
                                   VK_FORMAT_FEATURE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR |
                                   VK_FORMAT_FEATURE_FRAGMENT_DENSITY_MAP_BIT_EXT);
    return is_supported || refuse(walk->outcome, REPLAY_UNSUPPORTED, "VkFormat %d for %s", format,
                                  test == FORMAT_FOR_VERTICES ? "vertices" : "attachments");
}

static bool is_within(const GpuProperties *properties, const DeviceRule *rule, uint32_t value)
{
    uint32_t limit = 0;
    memcpy(&limit, (const char *)properties + rule->first, sizeof limit);
    switch (rule->test) {
    case AT_MOST:
        return value <= limit;
    case BELOW:
        return value < limit;
    case AT_LEAST:
        return value >= limit;
    case BITS_BELOW:
        return limit >= 32 || value >> limit == 0;
    default:
        return (value & ~limit) == 0;
    }
}

static bool check_rule(const Walk *walk, const DeviceRule *rule, uint32_t value)
{
    const Device *device = walk->index->device;
    const char *needed = NULL;
    switch (rule->test) {
    case NEEDS_UNLESS_ZERO:
        needed = value != 0 ? rule->name : NULL;
        break;
    case NEEDS_FOR_BITS:
        needed = value & rule->first ? rule->name : NULL;
        break;
    case NEEDS_FOR_RANGE:
        needed = value >= rule->first && value <= rule->last ? rule->name : NULL;
        break;
    case NEEDS_FOR_STATE:
        needed = condition_of_dynamic_state(value);
        break;
    case FORMAT_FOR_VERTICES:
    case FORMAT_FOR_ATTACHMENTS:
        return check_format(walk, rule->test, value);
    default:
        return is_within(&device->gpu.properties, rule, value) ||
               refuse(walk->outcome, REPLAY_UNSUPPORTED, "%s", rule->name);
    }
    return !needed || abilities_require(&device->abilities, needed, walk->outcome);
}

static bool check_structure(const Walk *walk, const Structure *structure, const char *base);

static bool check_element(const Walk *walk, const Member *member, const char *element)
{
    if (member->type == MEMBER_STRUCT)
        return check_structure(walk, &schema_structures[member->target], element);
    const DeviceRule *first = &rules[walk->index->first_rules[member - schema_members] - 1];
    for (const DeviceRule *rule = first;
         rule < rules + COUNT(rules) && strcmp(rule->member, first->member) == 0; rule++)
        if (!check_rule(walk, rule, (uint32_t)schema_load(member, element)))
            return false;
    return true;
}

static bool check_members(const Walk *walk, const Structure *structure, const char *base)
{
    for (size_t i = 0; i < structure->member_count; i++) {
        const Member *member = &schema_members_of(structure)[i];
        if (member->type != MEMBER_STRUCT && !walk->index->first_rules[member - schema_members])
            continue;
        const char *elements = base + member->offset;
        if (member->shape != SHAPE_INLINE)
            memcpy(&elements, base + member->offset, sizeof elements);
        uint64_t count = elements ? schema_length(structure, member, base) : 0;
        for (size_t at = 0; at < count; at++)
            if (!check_element(walk, member, elements + at * schema_element_size(member)))
                return false;
    }
    return true;
}

static bool check_structure(const Walk *walk, const Structure *structure, const char *base)
{
    if (structure->type == NO_STRUCTURE_TYPE)
        return check_members(walk, structure, base);
    for (const VkBaseInStructure *link = (const void *)base; link; link = link->pNext)
        if (!check_members(walk, schema_find(link->sType), (const char *)link))
            return false;
    return true;
}

bool rules_check(const RuleIndex *index, const Decoded *decoded, ReplayOutcome *outcome)
{
    const Structure *structure = schema_find(((const VkBaseInStructure *)decoded->info)->sType);
    for (size_t i = 0; i == 0 || i < decoded->count; i++)
        if (!check_structure(&(Walk){index, outcome}, structure,
                             (const char *)decoded->info + i * structure->size))
            return false;
    return true;
}
