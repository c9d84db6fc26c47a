#include "recording/ignored.h"

#include "recording/chain.h"
#include "recording/schema_indices.h"

#include <string.h>

enum {
    VERTEX_INPUT = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT,
    PRE_RASTERIZATION = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
    FRAGMENT_SHADER = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT,
    FRAGMENT_OUTPUT = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT,
    SHADERS = PRE_RASTERIZATION | FRAGMENT_SHADER,
    FRAGMENT = FRAGMENT_SHADER | FRAGMENT_OUTPUT,
};

#define DYNAMIC(name) has_dynamic(state, PLACE_OF(VK_DYNAMIC_STATE_##name))

static void read_if(PipelineState *state, Rule rule, bool is_read)
{
    state->ignored |= (uint32_t)!is_read << rule;
}

static void optional_if(PipelineState *state, Rule rule, bool is_optional)
{
    state->optional |= (uint32_t)is_optional << rule;
}

static bool read_dynamic_states(PipelineState *state, const VkPipelineDynamicStateCreateInfo *info)
{
    for (uint32_t i = 0; info && info->pDynamicStates && i < info->dynamicStateCount; i++) {
        unsigned place = schema_dynamic_state(info->pDynamicStates[i]);
        if (place == 0) {
            state->unknown_state = info->pDynamicStates[i];
            return false;
        }
        state->dynamic[place / 64] |= UINT64_C(1) << place % 64;
    }
    return true;
}

static const VkGraphicsPipelineLibraryCreateInfoEXT *
named_subsets(const VkGraphicsPipelineCreateInfo *info)
{
    return chain_find(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
}

/* The parts of the state that the create info claims to hold itself. */
static unsigned declared_subsets(const PipelineState *state,
                                 const VkGraphicsPipelineCreateInfo *info, bool has_libraries)
{
    const VkGraphicsPipelineLibraryCreateInfoEXT *library = named_subsets(info);
    unsigned all = VERTEX_INPUT | SHADERS | FRAGMENT_OUTPUT;
    if (library)
        return library->flags & all;
    return state->facts.is_library || has_libraries ? 0 : all;
}

static void read_pre_rasterization(PipelineState *state, const VkGraphicsPipelineCreateInfo *info)
{
    VkShaderStageFlags stages = 0;
    for (uint32_t i = 0; info->pStages && i < info->stageCount; i++)
        stages |= info->pStages[i].stage;
    state->facts.has_vertex_shader = stages & VK_SHADER_STAGE_VERTEX_BIT;
    state->facts.discards = !DYNAMIC(RASTERIZER_DISCARD_ENABLE) && info->pRasterizationState &&
                            info->pRasterizationState->rasterizerDiscardEnable;
    read_if(state, RULE_TESSELLATION, stages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT);
    read_if(state, RULE_VIEWPORT, !state->facts.discards);
}

/* Without a vertex shader there is no vertex input, and without rasterization no fragments. */
static unsigned used_subsets(const PipelineState *state, unsigned declared)
{
    if (!(state->facts.subsets & PRE_RASTERIZATION))
        return declared;
    return declared & ~(state->facts.has_vertex_shader ? 0 : VERTEX_INPUT) &
           ~(state->facts.discards ? FRAGMENT : 0);
}

static void read_attachments(PipelineState *state, const VkGraphicsPipelineCreateInfo *info,
                             unsigned used, const ObjectFacts *render_pass)
{
    bool has_color = false;
    bool has_depth = false;
    const VkPipelineRenderingCreateInfo *rendering =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
    if (info->renderPass) {
        bool exists = info->subpass < MAX_SUBPASSES;
        has_color = exists && render_pass->color_subpasses >> info->subpass & 1;
        has_depth = exists && render_pass->depth_subpasses >> info->subpass & 1;
    } else if (!(used & FRAGMENT_OUTPUT)) {
        has_depth = true; /* the formats come with another library */
    } else if (rendering) {
        const VkFormat *formats = rendering->pColorAttachmentFormats;
        for (uint32_t i = 0; formats && i < rendering->colorAttachmentCount; i++)
            has_color |= formats[i] != VK_FORMAT_UNDEFINED;
        has_depth = rendering->depthAttachmentFormat || rendering->stencilAttachmentFormat;
    }
    read_if(state, RULE_DEPTH_STENCIL, used & FRAGMENT_SHADER && has_depth);
    read_if(state, RULE_COLOR_BLEND, used & FRAGMENT_OUTPUT && has_color);
    read_if(state, RULE_RENDERING, !info->renderPass && used & (SHADERS | FRAGMENT_OUTPUT));
    read_if(state, RULE_RENDERING_INPUTS, !info->renderPass && used & FRAGMENT_SHADER);
    read_if(state, RULE_RENDERING_OUTPUTS, !info->renderPass && used & FRAGMENT_OUTPUT);
}

/* What several dynamic states decide together. A state that is wholly dynamic may be null. */
static void apply_dynamic_states(PipelineState *state, unsigned used)
{
    bool blending = DYNAMIC(COLOR_BLEND_ENABLE_EXT) && DYNAMIC(COLOR_BLEND_EQUATION_EXT) &&
                    DYNAMIC(COLOR_WRITE_MASK_EXT);
    /* A device with coherent advanced blending may still read them, but on others they are wild. */
    read_if(state, RULE_BLEND_ATTACHMENTS, !blending);
    read_if(state, RULE_VIEWPORTS, !DYNAMIC(VIEWPORT) && !DYNAMIC(VIEWPORT_WITH_COUNT));
    read_if(state, RULE_SCISSORS, !DYNAMIC(SCISSOR) && !DYNAMIC(SCISSOR_WITH_COUNT));
    optional_if(state, RULE_INPUT_ASSEMBLY,
                DYNAMIC(PRIMITIVE_TOPOLOGY) && DYNAMIC(PRIMITIVE_RESTART_ENABLE));
    optional_if(state, RULE_TESSELLATION, DYNAMIC(PATCH_CONTROL_POINTS_EXT));
    optional_if(state, RULE_VIEWPORT, DYNAMIC(VIEWPORT_WITH_COUNT) && DYNAMIC(SCISSOR_WITH_COUNT));
    optional_if(state, RULE_RASTERIZATION,
                DYNAMIC(DEPTH_CLAMP_ENABLE_EXT) && DYNAMIC(RASTERIZER_DISCARD_ENABLE) &&
                    DYNAMIC(POLYGON_MODE_EXT) && DYNAMIC(CULL_MODE) && DYNAMIC(FRONT_FACE) &&
                    DYNAMIC(DEPTH_BIAS_ENABLE) && DYNAMIC(DEPTH_BIAS) && DYNAMIC(LINE_WIDTH));
    optional_if(state, RULE_MULTISAMPLE,
                !(used & FRAGMENT_OUTPUT) ||
                    (DYNAMIC(RASTERIZATION_SAMPLES_EXT) && DYNAMIC(SAMPLE_MASK_EXT) &&
                     DYNAMIC(ALPHA_TO_COVERAGE_ENABLE_EXT)));
    optional_if(state, RULE_DEPTH_STENCIL,
                DYNAMIC(DEPTH_TEST_ENABLE) && DYNAMIC(DEPTH_WRITE_ENABLE) &&
                    DYNAMIC(DEPTH_COMPARE_OP) && DYNAMIC(DEPTH_BOUNDS_TEST_ENABLE) &&
                    DYNAMIC(STENCIL_TEST_ENABLE) && DYNAMIC(STENCIL_OP) && DYNAMIC(DEPTH_BOUNDS));
    optional_if(state, RULE_COLOR_BLEND,
                blending && DYNAMIC(LOGIC_OP_ENABLE_EXT) && DYNAMIC(LOGIC_OP_EXT) &&
                    DYNAMIC(BLEND_CONSTANTS));
}

static void read_subsets(PipelineState *state, const VkGraphicsPipelineCreateInfo *info,
                         unsigned declared, unsigned used, const ObjectFacts *render_pass)
{
    read_if(state, RULE_STAGES, declared & SHADERS);
    read_if(state, RULE_LAYOUT, state->facts.subsets & SHADERS);
    optional_if(state, RULE_LAYOUT, !(declared & SHADERS));
    read_if(state, RULE_RENDER_PASS, info->renderPass && used & (SHADERS | FRAGMENT_OUTPUT));
    read_if(state, RULE_VERTEX_INPUT, used & VERTEX_INPUT);
    read_if(state, RULE_INPUT_ASSEMBLY, used & VERTEX_INPUT);
    read_if(state, RULE_TESSELLATION, used & PRE_RASTERIZATION);
    read_if(state, RULE_VIEWPORT, used & PRE_RASTERIZATION);
    read_if(state, RULE_RASTERIZATION, used & PRE_RASTERIZATION);
    read_if(state, RULE_SHADING_RATE, used & SHADERS);
    read_if(state, RULE_FRAGMENT_SHADER, used & FRAGMENT_SHADER);
    read_if(state, RULE_MULTISAMPLE, used & FRAGMENT);
    read_attachments(state, info, used, render_pass);
    apply_dynamic_states(state, used);
}

/* Even Mesa may not follow the pointer to a state that is wholly dynamic, or that a library has. */
static void read_as_mesa(PipelineState *state, PipelineState *whole, const ObjectFacts *linked)
{
    whole->ignored |= whole->optional & (1U << RULE_DEPTH_STENCIL | 1U << RULE_COLOR_BLEND);
    read_if(whole, RULE_MULTISAMPLE, !(linked->subsets & FRAGMENT));
    state->optional |= state->ignored & ~whole->ignored;
    state->ignored &= whole->ignored;
}

static bool read_graphics(PipelineState *state, const VkGraphicsPipelineCreateInfo *info,
                          const ObjectFacts *render_pass, const ObjectFacts *linked,
                          bool reads_all_subsets)
{
    if (!read_dynamic_states(state, info->pDynamicState))
        return false;
    unsigned declared = declared_subsets(state, info, linked->is_library);
    state->facts.subsets = (uint8_t)(declared | linked->subsets);
    state->facts.has_vertex_shader = linked->has_vertex_shader;
    state->facts.discards = linked->discards;
    if (declared & PRE_RASTERIZATION)
        read_pre_rasterization(state, info);
    unsigned used = used_subsets(state, declared);
    PipelineState whole = *state;
    read_subsets(state, info, declared, used, render_pass);
    if (reads_all_subsets && used != declared && named_subsets(info)) {
        read_subsets(&whole, info, declared, declared, render_pass);
        read_as_mesa(state, &whole, linked);
    }
    return true;
}

bool pipeline_state_read(PipelineState *state, const void *info, const ObjectFacts *render_pass,
                         const ObjectFacts *linked, bool reads_all_subsets)
{
    *state = (PipelineState){0};
    /* Every pipeline's create info has its flags first. */
    uint32_t first;
    memcpy(&first, (const char *)info + offsetof(VkComputePipelineCreateInfo, flags), sizeof first);
    const PipelineFlags2 *wide = chain_find(chain_next(info), TYPE_PIPELINE_CREATE_FLAGS_2);
    uint64_t flags = wide ? wide->flags : first;
    read_if(state, RULE_FLAGS, !wide);
    optional_if(state, RULE_LAYOUT, flags & PIPELINE_USES_DESCRIPTOR_HEAPS);
    state->facts.is_library = flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    return structure_type(info) != VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO ||
           read_graphics(state, info, render_pass, linked, reads_all_subsets);
}

void shader_state_read(PipelineState *state)
{
    *state = (PipelineState){0};
    read_if(state, RULE_RENDERING_OUTPUTS, false);
}

static bool is_ignored_by_rule(const PipelineState *state, Rule rule, const void *base)
{
    const VkDescriptorSetLayoutBinding *binding = base;
    const VkPipelineViewportCoarseSampleOrderStateCreateInfoNV *order = base;
    if (rule == RULE_IMMUTABLE_SAMPLERS)
        return binding->descriptorType != VK_DESCRIPTOR_TYPE_SAMPLER &&
               binding->descriptorType != VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    if (rule == RULE_SAMPLE_ORDERS)
        return order->sampleOrderType != VK_COARSE_SAMPLE_ORDER_TYPE_CUSTOM_NV;
    return rule_ignores(state, rule);
}

Need member_need(const PipelineState *state, const Structure *structure, const Member *member,
                 const void *base)
{
    /* Mesa's keys hold the layout even of a library without shaders. */
    if (is_ignored_by_rule(state, member->rule, base))
        return member->rule == RULE_LAYOUT ? NEED_IF_VALID : NEED_IGNORED;
    bool is_ignored = member->rule == RULE_UNLESS_VALID || has_dynamic(state, member->dynamic);
    if (!is_ignored && member->enable) {
        const Member *enable = &schema_members_of(structure)[member->enable - 1];
        if (schema_load(enable, (const char *)base + enable->offset) == 0) {
            if (has_dynamic(state, enable->dynamic))
                return NEED_OPTIONAL;
            is_ignored = true;
        }
    }
    if (is_ignored)
        return member->shape == SHAPE_INLINE && schema_has_enumerants(member) ? NEED_IF_VALID
                                                                              : NEED_IGNORED;
    return member->optional || state->optional >> member->rule & 1 ? NEED_OPTIONAL : NEED_REQUIRED;
}

const char *program_name_without_path(const char *name)
{
    bool is_path = name[0] == '/' || name[0] == '~' || strchr(name, '\\') || strstr(name, "./") ||
                   (name[0] && name[1] == ':' && name[2] == '/');
    const char *last = name;
    for (const char *c = name; is_path && *c; c++) {
        if (*c == '/' || *c == '\\')
            last = c + 1;
    }
    return last;
}
