/* The stage, the constants and the descriptors. planner.h lists where the rest is. */
#include "tools/verify/planner.h"

#include <stdio.h>

static void add_descriptor(Planner *planner, Resource resource, uint32_t type, uint32_t storage)
{
    if (storage == SpvStorageClassUniformConstant) {
        planner_add_image(planner, resource, type);
        return;
    }
    resource.writable = storage == SpvStorageClassStorageBuffer ||
                        reflect_decorated(planner->module, type, SpvDecorationBufferBlock);
    resource.descriptor =
        resource.writable ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    planner_add_buffer(planner, resource, type);
}

static bool is_array(const Reflection *module, uint32_t type)
{
    SpvOp op = reflect_op(module, type);
    return op == SpvOpTypeArray || op == SpvOpTypeRuntimeArray;
}

static uint32_t descriptor_type(const Reflection *module, uint32_t variable)
{
    uint32_t type = reflect_variable_type(module, variable);
    return is_array(module, type) ? reflect_word(module, type, 2) : type;
}

static bool is_sampler(const Reflection *module, uint32_t variable)
{
    return reflect_op(module, descriptor_type(module, variable)) == SpvOpTypeSampler;
}

/* HLSL gives a texture and its sampler one binding, which then has to be a combined one. */
static void combine_with_sampler(Plan *plan, const Resource *sampler)
{
    for (Resource *at = plan->resources; at < plan->resources + plan->resource_count; at++)
        if (at->descriptor == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE && at->set == sampler->set &&
            at->binding == sampler->binding)
            at->descriptor = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

static void add_binding(Planner *planner, uint32_t variable, uint32_t storage)
{
    const Reflection *module = planner->module;
    Resource resource = {
        .role = ROLE_DESCRIPTOR,
        .set = reflect_decoration(module, variable, REFLECT_NONE, SpvDecorationDescriptorSet),
        .binding = reflect_decoration(module, variable, REFLECT_NONE, SpvDecorationBinding),
        .attachment_index =
            reflect_decoration(module, variable, REFLECT_NONE, SpvDecorationInputAttachmentIndex),
        .compares_depth = reflect_id(module, variable)->compares_depth,
    };
    if (resource.set >= PLAN_MAX_SETS || resource.binding > UINT16_MAX)
        FAIL(planner->arena, "variable %%%u has no usable set and binding", variable);
    if (is_sampler(module, variable))
        combine_with_sampler(planner->plan, &resource);
    if (plan_find(planner->plan, ROLE_DESCRIPTOR, resource.set, resource.binding))
        return;

    uint32_t type = reflect_variable_type(module, variable);
    uint32_t count = is_array(module, type) ? reflect_array_length(module, type) : 1;
    for (; resource.element < (count ? count : MEMORY_INTEGER_LIMIT); resource.element++)
        add_descriptor(planner, resource, descriptor_type(module, variable), storage);
}

static void add_variable(Planner *planner, uint32_t variable)
{
    uint32_t storage = reflect_word(planner->module, variable, 3);
    if (storage == SpvStorageClassUniformConstant || storage == SpvStorageClassUniform ||
        storage == SpvStorageClassStorageBuffer)
        add_binding(planner, variable, storage);
    if (storage == SpvStorageClassPushConstant &&
        !plan_find(planner->plan, ROLE_PUSH_CONSTANTS, 0, 0))
        planner_add_buffer(planner, (Resource){.role = ROLE_PUSH_CONSTANTS},
                           reflect_variable_type(planner->module, variable));
}

static void add_variable_if_possible(Planner *planner, uint32_t variable)
{
    Failure *outer = planner->arena->failure;
    Failure ignored;
    planner->arena->failure = &ignored;
    if (setjmp(ignored.jump) == 0)
        add_variable(planner, variable);
    planner->arena->failure = outer;
}

/*
 * Of variables that share a binding, the first one added decides what is bound there: so used
 * ones go before unused ones, which may fail, and images before samplers.
 */
static void add_variables(Planner *planner)
{
    enum { SAMPLER = 1, UNUSED = 2, RANKS = 4 };
    const Reflection *module = planner->module;
    for (int rank = 0; rank < RANKS; rank++) {
        FOR_RAW_INSTS (at, module->raw) {
            uint32_t id = raw_word(at, 2);
            if (at.op != SpvOpVariable)
                continue;
            bool used = reflect_id(module, id)->used_members != 0;
            if (rank == (used ? 0 : UNUSED) + (is_sampler(module, id) ? SAMPLER : 0))
                (used ? add_variable : add_variable_if_possible)(planner, id);
        }
    }
}

static void add_constant(Planner *planner, uint32_t id)
{
    Plan *plan = planner->plan;
    const VerifyConstant *given = reflect_specialization(planner->module, id);
    if (!given)
        return;
    for (uint32_t i = 0; i < plan->constant_count; i++)
        if (plan->constants[i].constantID == given->id)
            return;
    if (plan->constant_count == PLAN_MAX_CONSTANTS)
        FAIL(planner->arena, "more than %d specialization values", PLAN_MAX_CONSTANTS);
    Scalar scalar = planner_scalar(planner->module, reflect_word(planner->module, id, 1));
    uint32_t index = plan->constant_count++;
    plan->constant_values[index] = given->bits;
    plan->constants[index] = (VkSpecializationMapEntry){
        .constantID = given->id,
        .offset = index * (uint32_t)sizeof(uint64_t),
        .size = scalar == SCALAR_NONE ? sizeof(VkBool32) : scalar_size(scalar),
    };
}

static void add_constants_and_capabilities(Planner *planner)
{
    Plan *plan = planner->plan;
    FOR_RAW_INSTS (at, planner->module->raw) {
        SpvOp op = at.op;
        if (op == SpvOpCapability && plan->capability_count < PLAN_MAX_CAPABILITIES)
            plan->capabilities[plan->capability_count++] = raw_word(at, 1);
        if (op_is_scalar_spec_constant(op))
            add_constant(planner, raw_word(at, 2));
    }
}

/* A shader that ignores an axis would race with itself if there were two groups along it. */
static void choose_groups(Planner *planner)
{
    RawInst local_size = reflect_execution_mode(planner->module, SpvExecutionModeLocalSize);
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t given = planner->module->options->groups[axis];
        uint32_t usual = raw_word(local_size, 3 + axis) > 1 ? 2 : 1;
        planner->plan->groups[axis] = given ? given : usual;
    }
}

static void add_stage(Planner *planner)
{
    switch (planner->module->model) {
    case SpvExecutionModelVertex:
        planner->plan->stage = VK_SHADER_STAGE_VERTEX_BIT;
        planner_add_vertex_stage(planner);
        break;
    case SpvExecutionModelFragment:
        planner->plan->stage = VK_SHADER_STAGE_FRAGMENT_BIT;
        planner_add_fragment_stage(planner);
        break;
    default:
        planner->plan->stage = VK_SHADER_STAGE_COMPUTE_BIT;
        choose_groups(planner);
    }
}

void plan_build(Plan *plan, Memory *memory, const Reflection *module)
{
    Planner planner = {.plan = plan, .memory = memory, .module = module, .arena = module->arena};
    memset(plan, 0, sizeof *plan);
    if (snprintf(plan->entry, sizeof plan->entry, "%s", module->entry_name) >= PLAN_MAX_NAME)
        FAIL(module->arena, "the entry point's name is too long");
    memory_grow(memory, 1); /* Vulkan has no empty buffers */
    add_constants_and_capabilities(&planner);
    add_variables(&planner);
    add_stage(&planner);
    planner_add_pointees(&planner);
}
