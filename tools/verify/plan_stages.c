/*
 * Plans the draw for a graphics stage. A vertex shader gets seeded attributes and has its outputs
 * captured. A fragment shader covers its targets with one triangle whose corners are seeded.
 */
#include "tools/verify/planner.h"
#include "tools/verify/varyings.h"

#include <string.h>

enum { VERTEX_COUNT = 24, INSTANCE_COUNT = 2, TRIANGLE_CORNERS = 3 };

static bool add_attribute(Planner *planner, Resource resource, Scalar scalar)
{
    resource.role = ROLE_ATTRIBUTE;
    planner_begin(planner, &resource);
    return planner_fill(planner, resource.offset, scalar, 4 * (uint64_t)planner->plan->vertex_count,
                        FLOATS_MIXED) &&
           planner_add(planner, &resource);
}

/* For a fragment shader, attribute 0 is the position and attribute n + 1 feeds location n. */
static bool add_input(void *context, const Varying *varying)
{
    Planner *planner = context;
    uint32_t first = planner->plan->stage == VK_SHADER_STAGE_FRAGMENT_BIT ? 1 : 0;
    for (uint32_t i = 0; varying->builtin == REFLECT_NONE && i < varying->slot_count; i++) {
        uint32_t type = varying->slots[i].scalar_type;
        Resource resource = {
            .binding = first + varying->location + i,
            .format = planner_vector_format(planner->module, type),
        };
        if (!plan_find(planner->plan, ROLE_ATTRIBUTE, 0, resource.binding) &&
            !add_attribute(planner, resource, planner_scalar(planner->module, type)))
            return false;
    }
    return true;
}

typedef struct CaptureLayout {
    Planner *planner;
    Scalar scalars[PLAN_MAX_CAPTURES]; /* one for each captured word of a vertex */
    uint32_t count;
} CaptureLayout;

/* An output that the shader never touches is undefined, and so not worth comparing. */
static bool add_capture(void *context, const Varying *varying)
{
    CaptureLayout *layout = context;
    Plan *plan = layout->planner->plan;
    if (!varying->used || varying->size == 0)
        return true;
    if (layout->count + varying->size / sizeof(uint32_t) > PLAN_MAX_CAPTURES)
        return FAIL(layout->planner->reason, "too many vertex outputs");
    plan->captures[plan->capture_count++] = (Capture){
        varying->builtin,     varying->location, varying->component,
        plan->capture_stride, varying->size,
    };
    plan->capture_stride += varying->size;
    for (uint32_t i = 0; i < varying->slot_count; i++) {
        bool is_float =
            reflect_op(layout->planner->module, varying->slots[i].scalar_type) == SpvOpTypeFloat;
        for (uint32_t c = 0; c < varying->slots[i].components; c++)
            layout->scalars[layout->count++] = is_float ? SCALAR_FLOAT32 : SCALAR_INT32;
    }
    return true;
}

bool planner_add_vertex_stage(Planner *planner)
{
    const Reflection *module = planner->module;
    CaptureLayout layout = {.planner = planner};
    planner->plan->vertex_count = VERTEX_COUNT;
    planner->plan->instance_count = INSTANCE_COUNT;
    if (!varyings_visit(module, SpvStorageClassInput, add_input, planner, planner->reason) ||
        !varyings_visit(module, SpvStorageClassOutput, add_capture, &layout, planner->reason))
        return false;
    if (layout.count == 0)
        return true;
    Resource resource = {.role = ROLE_CAPTURE, .writable = true};
    planner_begin(planner, &resource);
    for (uint32_t i = 0; i < layout.count * VERTEX_COUNT * INSTANCE_COUNT; i++)
        if (!planner_fill(planner, resource.offset + i * sizeof(uint32_t),
                          layout.scalars[i % layout.count], 1, FLOATS_MIXED))
            return false;
    return planner_add(planner, &resource);
}

static bool add_color_target(void *context, const Varying *varying)
{
    Planner *planner = context;
    Plan *plan = planner->plan;
    if (varying->builtin != REFLECT_NONE || !varying->used)
        return true;
    uint32_t blend_source =
        reflect_decoration(planner->module, varying->variable, REFLECT_NONE, SpvDecorationIndex);
    if (blend_source == 1)
        return FAIL(planner->reason, "dual-source outputs cannot be run");
    for (uint32_t i = 0; i < varying->slot_count; i++) {
        Resource target = {.role = ROLE_COLOR_TARGET, .binding = varying->location + i};
        if (!plan_find(plan, target.role, 0, target.binding) &&
            !planner_add_target(planner, target, varying->slots[i].scalar_type))
            return false;
        ptrdiff_t index = plan_find(plan, target.role, 0, target.binding) - plan->resources;
        plan->resources[index].component_mask |=
            ((1U << varying->slots[i].components) - 1) << varying->component & 0xF;
    }
    return true;
}

static bool add_triangle(Planner *planner)
{
    static const float corners[TRIANGLE_CORNERS][4] = {
        {-1, -1, 0.25F, 1},
        {6, -2, 1, 2},
        {-1, 3, 0.75F, 1},
    };
    Plan *plan = planner->plan;
    plan->vertex_count = TRIANGLE_CORNERS;
    plan->instance_count = 1;
    if (!add_attribute(planner, (Resource){.format = VK_FORMAT_R32G32B32A32_SFLOAT},
                       SCALAR_FLOAT32))
        return false;
    memcpy(planner->memory->bytes + plan->resources[plan->resource_count - 1].offset, corners,
           sizeof corners);
    return true;
}

/* The depth target records FragDepth, and which fragments were discarded. */
bool planner_add_fragment_stage(Planner *planner)
{
    const Reflection *module = planner->module;
    char *reason = planner->reason;
    return add_triangle(planner) &&
           varyings_visit(module, SpvStorageClassInput, add_input, planner, reason) &&
           varyings_visit(module, SpvStorageClassOutput, add_color_target, planner, reason) &&
           planner_add_target(planner, (Resource){.role = ROLE_DEPTH_TARGET}, 0);
}
