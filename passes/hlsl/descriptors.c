/* The variables that Vulkan binds, and the way from one of them to its use. Keeps the CFG. */
#include "passes/hlsl/hlsl.h"
#include "passes/variables.h"

/* The only store to a local, if that is all that writes it and sets the whole of it; or 0. */
static Id only_store(Module *m, const Users *users, Id variable, List *uses)
{
    Id store = 0;
    if (!users_list_deep(m, users, variable, uses))
        return 0;
    for (uint32_t i = 0; i < uses->count; i++) {
        if (op_of(m, uses->items[i]) != SpvOpStore)
            continue;
        if (store || operand(m, uses->items[i], 0) != variable)
            return 0;
        store = uses->items[i];
    }
    return store;
}

/* Unlike copy-propagate-arrays, this takes arrays that have no length. */
void forward_descriptor_arrays(Job *job, Function *function)
{
    Module *m = job->m;
    FOR_VARIABLES (id, m, function)
        if (is_any_array(m, pointee_of(m, id)) && has_trait(m, pointee_of(m, id), TRAIT_HANDLE))
            users_track(m, id);
    Users users = {0};
    users_collect(m, &users, function);
    List uses = {0};
    List variables = {0};
    /* In the order of their stores, so that a copy of a copy finds the original. */
    FOR_CODE (id, m, function) {
        Id variable = op_of(m, id) == SpvOpStore ? operand(m, id, 0) : 0;
        if (op_of(m, variable) != SpvOpVariable || !m->scratch[variable])
            continue;
        if (only_store(m, &users, variable, &uses) == id)
            list_push(m->temp, &variables, id);
        else
            users_untrack(m, variable);
    }
    for (uint32_t i = 0; i < variables.count; i++) {
        Id store = variables.items[i];
        Id value = operand(m, store, 1);
        if (is_descriptor_load(m, value) && op_of(m, operand(m, value, 0)) == SpvOpVariable) {
            inst_replace(m, operand(m, store, 0), operand(m, value, 0));
            inst_remove(m, store);
        }
    }
    fix_storage_classes(job, function);
}

static void load_one(Module *m, Id extract)
{
    Id whole = operand(m, extract, 0);
    uint32_t count = m->insts[extract].count;
    Id *args = ARENA_ARRAY(m->temp, Id, count);
    args[0] = operand(m, whole, 0);
    for (uint32_t i = 1; i < count; i++)
        args[i] = constant_of_index(m, m->insts[extract].args[i]);
    Id type = intern_pointer_type(m, SpvStorageClassUniformConstant, type_of(m, extract));
    Id pointer = inst_emit(m, extract, SpvOpAccessChain, type, (Args){args, count});
    inst_rewrite(m, extract, SpvOpLoad, ARGS(pointer));
}

void load_descriptors_singly(Job *job, Function *function)
{
    Module *m = job->m;
    FOR_CODE (id, m, function) {
        if (op_of(m, id) == SpvOpCompositeExtract && is_descriptor_load(m, operand(m, id, 0))) {
            load_one(m, id);
        } else if (op_of(m, id) == SpvOpCopyObject && is_resource(m, id) &&
                   type_of(m, operand(m, id, 0)) == type_of(m, id)) {
            if (has_trait(m, id, TRAIT_NON_UNIFORM) && !is_local_pointer(m, id))
                mark_non_uniform(m, operand(m, id, 0));
            inst_replace(m, id, operand(m, id, 0));
        }
    }
}

/* How many of its first operands decide which descriptor a resource belongs to. */
static uint32_t deciding_operands(const Module *m, Id id)
{
    SpvOp op = op_of(m, id);
    if (is_access_chain(op) && is_descriptor_pointer(m, id)) {
        Id base = operand(m, id, 0);
        return is_global(m, base) && is_any_array(m, pointee_of(m, base)) && m->insts[id].count > 1
                   ? 2
                   : 1;
    }
    if (op == SpvOpSampledImage)
        return 2;
    return op == SpvOpImage || op == SpvOpImageTexelPointer || is_descriptor_load(m, id);
}

void spread_non_uniform(Job *job, Function *function)
{
    Module *m = job->m;
    FOR_CODE (id, m, function)
        for (uint32_t i = deciding_operands(m, id); i-- > 0;)
            if (has_trait(m, operand(m, id, i), TRAIT_NON_UNIFORM))
                mark_non_uniform(m, id);
}

const char *descriptor_fault(const Module *m, Id variable)
{
    if (op_of(m, variable) != SpvOpVariable || !is_descriptor_pointer(m, variable))
        return NULL;
    Id type = pointee_of(m, variable);
    type = is_any_array(m, type) ? m->insts[type].args[0] : type;
    if (op_of(m, type) == SpvOpTypeStruct && has_trait(m, type, TRAITS_RESOURCE))
        return "a global struct holds resources, and each needs a binding of its own";
    return is_any_array(m, type) ? "an array of arrays of resources cannot be flattened" : NULL;
}

void remove_illegal_unused(Job *job)
{
    Module *m = job->m;
    FOR_FUNCTIONS (function, m)
        FOR_CODE (id, m, function)
            FOR_ID_ARGS (arg, inst_at(m, id))
                m->scratch[resolve(m, *arg)] = true;
    FOR_RING (id, m, SECTION_GLOBALS)
        if (op_of(m, id) == SpvOpVariable && is_descriptor_pointer(m, id) && !m->scratch[id] &&
            (descriptor_fault(m, id) || !decoration_find(m, id, SpvDecorationBinding)))
            inst_remove(m, id);
    /* A buffer names its counter. */
    FOR_RING (id, m, SECTION_ANNOTATIONS) {
        const Inst *note = inst_at(m, id);
        if (note->op == SpvOpDecorateId && note->args[1] == SpvDecorationCounterBuffer &&
            note->count > 2 && !is_present(m, operand(m, id, 2)))
            inst_remove(m, id);
    }
    interface_drop_non_globals(m);
}
