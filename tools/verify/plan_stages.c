/*
 * Plans the draw for a graphics stage. A vertex shader gets seeded attributes and has its outputs
 * captured. A fragment shader covers its targets with one triangle whose corners are seeded.
 */
#include "tools/verify/planner.h"
#include "tools/verify/varyings.h"

#include <string.h>

enum { VERTEX_COUNT = 24, INSTANCE_COUNT = 2, TRIANGLE_CORNERS = 3 };

static void add_attribute(Planner *planner, Resource resource, Scalar scalar)
{
    resource.role = ROLE_ATTRIBUTE;
    planner_begin(planner, &resource);
    memory_fill(planner->memory, resource.offset, scalar, 4 * (uint64_t)planner->plan->vertex_count,
                FLOATS_MIXED);
    planner_add(planner, &resource);
}

/* For a fragment shader, attribute 0 is the position and attribute n + 1 feeds location n. */
static void add_inputs(Planner *planner)
{
    uint32_t first = planner->plan->stage == VK_SHADER_STAGE_FRAGMENT_BIT ? 1 : 0;
    Varyings inputs = varyings_list(planner->module, SpvStorageClassInput);
    for (const Varying *input = inputs.begin; input < inputs.end; input++) {
        for (uint32_t i = 0; input->builtin == REFLECT_NONE && i < input->slot_count; i++) {
            uint32_t type = input->slots[i].scalar_type;
            Resource resource = {
                .binding = first + input->location + i,
                .format = planner_vector_format(planner->module, type),
            };
            if (!plan_find(planner->plan, ROLE_ATTRIBUTE, 0, resource.binding))
                add_attribute(planner, resource, planner_scalar(planner->module, type));
        }
    }
}

/* `scalars` has one for each captured word of a vertex. */
static void add_capture(Planner *planner, const Varying *output, Scalar scalars[PLAN_MAX_CAPTURES])
{
    Plan *plan = planner->plan;
    if (plan->capture_stride + output->size > PLAN_MAX_CAPTURES * sizeof(uint32_t))
        FAIL(planner->arena, "too many vertex outputs");
    Scalar *next = scalars + plan->capture_stride / sizeof(uint32_t);
    plan->captures[plan->capture_count++] = (Capture){
        output->builtin, output->location, output->component, plan->capture_stride, output->size};
    plan->capture_stride += output->size;
    for (uint32_t i = 0; i < output->slot_count; i++) {
        bool is_float = reflect_op(planner->module, output->slots[i].scalar_type) == SpvOpTypeFloat;
        for (uint32_t c = 0; c < output->slots[i].components; c++)
            *next++ = is_float ? SCALAR_FLOAT32 : SCALAR_INT32;
    }
}

void planner_add_vertex_stage(Planner *planner)
{
    planner->plan->vertex_count = VERTEX_COUNT;
    planner->plan->instance_count = INSTANCE_COUNT;
    add_inputs(planner);
    /* An output that the shader never touches is undefined, and so not worth comparing. */
    Scalar scalars[PLAN_MAX_CAPTURES] = {0};
    Varyings outputs = varyings_list(planner->module, SpvStorageClassOutput);
    for (const Varying *output = outputs.begin; output < outputs.end; output++)
        if (output->used && output->size > 0)
            add_capture(planner, output, scalars);
    uint32_t count = planner->plan->capture_stride / sizeof(uint32_t);
    if (count == 0)
        return;
    Resource resource = {.role = ROLE_CAPTURE, .writable = true};
    planner_begin(planner, &resource);
    for (uint32_t i = 0; i < count * VERTEX_COUNT * INSTANCE_COUNT; i++)
        memory_fill(planner->memory, resource.offset + i * sizeof(uint32_t), scalars[i % count], 1,
                    FLOATS_MIXED);
    planner_add(planner, &resource);
}

static void add_color_target(Planner *planner, const Varying *varying)
{
    Plan *plan = planner->plan;
    uint32_t blend_source =
        reflect_decoration(planner->module, varying->variable, REFLECT_NONE, SpvDecorationIndex);
    if (blend_source == 1)
        FAIL(planner->arena, "dual-source outputs cannot be run");
    for (uint32_t i = 0; i < varying->slot_count; i++) {
        Resource target = {.role = ROLE_COLOR_TARGET, .binding = varying->location + i};
        if (!plan_find(plan, target.role, 0, target.binding))
            planner_add_target(planner, target, varying->slots[i].scalar_type);
        ptrdiff_t index = plan_find(plan, target.role, 0, target.binding) - plan->resources;
        plan->resources[index].component_mask |=
            ((1U << varying->slots[i].components) - 1) << varying->component & 0xF;
    }
}

static void add_triangle(Planner *planner)
{
    static const float corners[TRIANGLE_CORNERS][4] = {
        {-1, -1, 0.25F, 1},
        {6, -2, 1, 2},
        {-1, 3, 0.75F, 1},
    };
    Plan *plan = planner->plan;
    plan->vertex_count = TRIANGLE_CORNERS;
    plan->instance_count = 1;
    add_attribute(planner, (Resource){.format = VK_FORMAT_R32G32B32A32_SFLOAT}, SCALAR_FLOAT32);
    memcpy(planner->memory->bytes + plan->resources[plan->resource_count - 1].offset, corners,
           sizeof corners);
}

/* The depth target records FragDepth, and which fragments were discarded. */
void planner_add_fragment_stage(Planner *planner)
{
    add_triangle(planner);
    add_inputs(planner);
    Varyings outputs = varyings_list(planner->module, SpvStorageClassOutput);
    for (const Varying *output = outputs.begin; output < outputs.end; output++)
        if (output->used && output->builtin == REFLECT_NONE)
            add_color_target(planner, output);
    planner_add_target(planner, (Resource){.role = ROLE_DEPTH_TARGET}, 0);
}
