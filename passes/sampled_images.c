/*
 * convert-to-sampled-image: the images of one binding become combined image samplers, and a sampler
 * of the same binding becomes part of them. If no binding is given, it takes each that has both.
 * Keeps the CFG.
 */
#include "passes/global_uses.h"

/* In the scratch table: a variable of the binding, or a pointer into one. */
enum { IMAGE = 1, SAMPLER };

static _Noreturn void refuse(Job *job, const char *cause)
{
    *job->running = NULL;
    failure_raise(job->m->arena->failure, REASON_INVALID,
                  "cannot convert %u:%u to a sampled image: %s", job->binding.set,
                  job->binding.number, cause);
}

static bool is_array(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeArray || op_of(m, type) == SpvOpTypeRuntimeArray;
}

static Id descriptor_type(const Module *m, Id variable)
{
    Id type = type_pointee(m, type_of(m, variable));
    return is_array(m, type) ? operand(m, type, 0) : type;
}

/* There may be only one, so one that the module has moves up to where all can use it. */
static Id sampled_type(Module *m, Id image)
{
    Id next = m->insts[image].next;
    FOR_RING (id, m, SECTION_GLOBALS) {
        module_spend(m, 1, "images of one binding");
        if (op_of(m, id) != SpvOpTypeSampledImage || operand(m, id, 0) != image)
            continue;
        ring_unlink(m, id);
        ring_insert_before(m, m->insts[image].next, id);
        return id;
    }
    return global_before(m, next, SpvOpTypeSampledImage, 0, ARGS(image));
}

static void retype_variable(Job *job, Id variable)
{
    Module *m = job->m;
    Id image = descriptor_type(m, variable);
    const uint32_t *args = m->insts[image].args;
    if (args[5] == 2 || args[1] == SpvDimBuffer)
        refuse(job, "it is a storage image, a texel buffer or an input attachment");
    Id type = sampled_type(m, image);
    const Inst *array = inst_at(m, type_pointee(m, type_of(m, variable)));
    if (array != inst_at(m, image))
        type =
            global_before(m, variable, array->op, 0, args_join(m, ARGS(type), args_from(array, 1)));
    m->insts[variable].type =
        global_before(m, variable, SpvOpTypePointer, 0, ARGS(SpvStorageClassUniformConstant, type));
}

static bool is_of_binding(const Module *m, Id id, const Job *job)
{
    return op_of(m, id) == SpvOpVariable && has_binding(m, id) &&
           decoration_number(m, id, SpvDecorationBinding, 0) == job->binding.number &&
           decoration_number(m, id, SpvDecorationDescriptorSet, 0) == job->binding.set;
}

static bool is_its_sampler(const Module *m, Id variable, const void *job)
{
    return is_of_binding(m, variable, job) &&
           op_of(m, descriptor_type(m, variable)) == SpvOpTypeSampler;
}

/* Marks and retypes them. False if there is no image. */
static bool take_variables(Job *job)
{
    Module *m = job->m;
    List images = {0};
    bool has_sampler = false;
    bool has_combined = false;
    FOR_RING (id, m, SECTION_GLOBALS) {
        SpvOp op = is_of_binding(m, id, job) ? op_of(m, descriptor_type(m, id)) : SpvOpNop;
        m->scratch[id] = op == SpvOpTypeImage ? IMAGE : op == SpvOpTypeSampler ? SAMPLER : 0;
        has_sampler |= op == SpvOpTypeSampler;
        has_combined |= op == SpvOpTypeSampledImage;
        if (op == SpvOpTypeImage)
            list_push(m->temp, &images, id);
    }
    if (job->binding.is_given && has_sampler && !has_combined && !images.count)
        refuse(job, "it has a sampler but no image");
    for (uint32_t i = 0; i < images.count; i++)
        retype_variable(job, images.items[i]);
    return images.count > 0;
}

/* The load stays for its users, as the image part of a new one. */
static void convert_load(Module *m, Id load)
{
    Id combined = inst_clone(m, load);
    m->insts[combined].type = type_pointee(m, type_of(m, operand(m, load, 0)));
    ring_insert_before(m, load, combined);
    inst_rewrite(m, load, SpvOpImage, ARGS(combined));
}

static Id behind_copies(const Module *m, Id id)
{
    while (op_of(m, id) == SpvOpCopyObject) {
        module_spend(m, 1, "copies of handles");
        id = operand(m, id, 0);
    }
    return id;
}

/* The pointer that a handle was loaded through, if it is marked as `kind`. */
static Id source_of(const Module *m, Id handle, uint32_t kind)
{
    Id load = behind_copies(m, handle);
    if (op_of(m, load) == SpvOpImage)
        load = operand(m, load, 0);
    Id pointer = op_of(m, load) == SpvOpLoad ? operand(m, load, 0) : 0;
    return m->scratch[pointer] == kind ? pointer : 0;
}

static bool is_same_element(const Module *m, Id image, Id sampler)
{
    image = behind_copies(m, image);
    sampler = behind_copies(m, sampler);
    if (is_variable(m, image) || is_variable(m, sampler))
        return is_variable(m, image) && is_variable(m, sampler);
    return m->insts[image].count == 2 && m->insts[sampler].count == 2 &&
           behind_copies(m, operand(m, image, 1)) == behind_copies(m, operand(m, sampler, 1));
}

/* Where the two cannot be joined, the sampler stays. Vulkan lets it share the descriptor. */
static void combine(Job *job, Id id)
{
    Module *m = job->m;
    Id image = source_of(m, operand(m, id, 0), IMAGE);
    Id sampler = source_of(m, operand(m, id, 1), SAMPLER);
    if (sampler && !image && op_of(m, behind_copies(m, operand(m, id, 0))) == SpvOpLoad)
        refuse(job, "its sampler is used with another image");
    if (!sampler || !image || !is_same_element(m, image, sampler) ||
        type_of(m, id) != type_pointee(m, type_of(m, image)))
        return;
    if (has_trait(m, operand(m, id, 0), TRAIT_NON_UNIFORM) && !has_trait(m, id, TRAIT_NON_UNIFORM))
        decoration_add(m, id, SpvDecorationNonUniform);
    inst_rewrite(m, id, SpvOpLoad, ARGS(image));
}

static void convert_user(Job *job, Id id)
{
    Module *m = job->m;
    Inst *inst = inst_at(m, id);
    Id base = inst->id_end && !(inst->holes & 1) ? operand(m, id, 0) : 0;
    if (m->scratch[base] && (is_access_chain(inst->op) || inst->op == SpvOpCopyObject)) {
        m->scratch[id] = m->scratch[base];
        Id type = type_pointee(m, type_of(m, base));
        if (inst->count > 1 && is_array(m, type))
            type = operand(m, type, 0);
        if (m->scratch[id] == IMAGE)
            inst->type = intern_pointer_type(m, SpvStorageClassUniformConstant, type);
    } else if (inst->op == SpvOpLoad && m->scratch[base] == IMAGE && !is_array(m, inst->type)) {
        convert_load(m, id);
    } else if (inst->op == SpvOpSampledImage) {
        combine(job, id);
    } else {
        FOR_ID_ARGS (arg, inst)
            if (m->scratch[resolve(m, *arg)] == IMAGE)
                refuse(job, "its image is passed on by pointer or as an array; run -O first");
    }
}

static void convert_binding(Job *job)
{
    Module *m = job->m;
    module_spend(m, m->count, "bindings to convert");
    module_clear_scratch(m);
    if (!take_variables(job))
        return;
    List code = list_code(m);
    for (uint32_t i = 0; i < code.count; i++)
        convert_user(job, code.items[i]);
    module_clear_scratch(m);
    FOR_FUNCTIONS (function, m)
        remove_dead_values(m, function);
    remove_unused_globals(m, is_its_sampler, job);
}

void convert_to_sampled_image(Job *job)
{
    Module *m = job->m;
    if (job->binding.is_given) {
        convert_binding(job);
        return;
    }
    List samplers = {0};
    FOR_RING (id, m, SECTION_GLOBALS)
        if (op_of(m, id) == SpvOpVariable && op_of(m, descriptor_type(m, id)) == SpvOpTypeSampler)
            list_push(m->temp, &samplers, id);
    for (uint32_t i = 0; i < samplers.count; i++) {
        job->binding.set = decoration_number(m, samplers.items[i], SpvDecorationDescriptorSet, 0);
        job->binding.number = decoration_number(m, samplers.items[i], SpvDecorationBinding, 0);
        convert_binding(job);
    }
}
