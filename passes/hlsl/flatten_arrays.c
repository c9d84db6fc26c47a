/*
 * legalize-multidim-array: an array of arrays of descriptors becomes one array, row by row. Keeps
 * the CFG.
 *
 * A *row* is a pointer to such a variable or to an array in it. In the scratch table it has its
 * variable, and a variable has itself for as long as all uses of its rows are understood.
 */
#include "passes/fold/evaluate.h"
#include "passes/hlsl/hlsl.h"

/* The number of descriptors, of one row if the outer array has no length; 0 if it cannot be told.
 */
static uint32_t count_descriptors(const Module *m, Id type, Id *element)
{
    uint64_t count = 1;
    if (op_of(m, type) == SpvOpTypeRuntimeArray)
        type = m->insts[type].args[0];
    for (; is_any_array(m, type) && count <= INT32_MAX; type = m->insts[type].args[0])
        count *= type_member_count(m, type);
    *element = type;
    return count <= INT32_MAX ? (uint32_t)count : 0;
}

static bool is_candidate(const Module *m, Id id)
{
    Id type = pointee_of(m, id);
    return op_of(m, id) == SpvOpVariable && is_descriptor_pointer(m, id) && is_any_array(m, type) &&
           is_any_array(m, m->insts[type].args[0]) && count_descriptors(m, type, &type);
}

/* Gives the first arg of a chain on a row that leads inside a descriptor, or past its last arg. */
static uint32_t end_of_row_indices(const Module *m, Id chain, bool *is_row)
{
    Id type = pointee_of(m, operand(m, chain, 0));
    uint32_t i = 1;
    for (; i < m->insts[chain].count && is_any_array(m, type); i++)
        type = m->insts[type].args[0];
    *is_row = is_any_array(m, type);
    return i;
}

static bool follow_chain(Module *m, Id chain)
{
    bool is_row = false;
    for (uint32_t i = end_of_row_indices(m, chain, &is_row); i-- > 1;)
        if (type_width(m, type_of(m, operand(m, chain, i))) != 32)
            return false;
    m->scratch[chain] = is_row ? m->scratch[operand(m, chain, 0)] : 0;
    return true;
}

static void check_uses(Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    FOR_ID_ARGS (arg, inst) {
        Id variable = m->scratch[resolve(m, *arg)];
        if (variable && !(arg == inst->args && is_access_chain(inst->op) && follow_chain(m, id)))
            m->scratch[variable] = 0;
    }
}

static Id compute(Module *m, Id before, SpvOp op, Id a, Id b)
{
    Id type = type_of(m, b);
    Id known = is_constant(m, a) && is_constant(m, b) ? evaluate(m, op, type, ARGS(a, b)) : 0;
    return known ? known : inst_emit(m, before, op, type, ARGS(a, b));
}

/* `offsets` has the index of each row among those of its size. */
static void flatten_chain(Module *m, Id chain, Id *offsets)
{
    Id base = operand(m, chain, 0);
    Id type = pointee_of(m, base);
    Id offset = offsets[base];
    bool is_row = false;
    uint32_t end = end_of_row_indices(m, chain, &is_row);
    for (uint32_t i = 0; i < end; i++)
        if (has_trait(m, operand(m, chain, i), TRAIT_NON_UNIFORM))
            mark_non_uniform(m, chain);
    for (uint32_t i = 1; i < end; i++, type = m->insts[type].args[0]) {
        Id index = operand(m, chain, i);
        if (offset) {
            Id length = constant_scalar(m, type_of(m, index), type_member_count(m, type));
            Id start = compute(m, chain, SpvOpIMul, offset, length);
            index = compute(m, chain, SpvOpIAdd, start, index);
        }
        offset = index;
    }
    offsets[chain] = offset;
    if (!is_row)
        inst_rewrite(
            m, chain, op_of(m, chain),
            args_join(m, ARGS(m->scratch[base], offset), args_from(inst_at(m, chain), end)));
}

static Id declare(Module *m, Id before, SpvOp op, Id type, Args args)
{
    Id id = inst_emit(m, before, op, type, args);
    traits_inherit(m, id);
    return id;
}

static void retype_variable(Module *m, Id variable)
{
    Id old = pointee_of(m, variable);
    Id element = 0;
    uint32_t count = count_descriptors(m, old, &element);
    Id array = 0;
    if (has_debug_info(m))
        debug_spoil(m, variable);
    if (op_of(m, old) == SpvOpTypeRuntimeArray) {
        array = declare(m, variable, SpvOpTypeRuntimeArray, 0, ARGS(element));
    } else {
        Id length = declare(m, variable, SpvOpConstant, type_of(m, operand(m, old, 1)), ARGS(0, 0));
        constant_assign(m, length, count);
        array = declare(m, variable, SpvOpTypeArray, 0, ARGS(element, length));
    }
    m->insts[variable].type =
        declare(m, variable, SpvOpTypePointer, 0, ARGS(variable_storage(m, variable), array));
}

void flatten_descriptor_arrays(Job *job)
{
    Module *m = job->m;
    List variables = {0};
    FOR_RING (id, m, SECTION_GLOBALS)
        if (is_candidate(m, id))
            list_push(m->temp, &variables, m->scratch[id] = id);
    if (!variables.count)
        return;
    FOR_FUNCTIONS (function, m)
        FOR_CODE (id, m, function)
            check_uses(m, id);
    Id *offsets = ARENA_ZEROED(m->temp, Id, m->count);
    List rows = {0};
    FOR_FUNCTIONS (function, m) {
        FOR_CODE (id, m, function) {
            if (!is_access_chain(op_of(m, id)) || !m->scratch[m->scratch[operand(m, id, 0)]])
                continue;
            flatten_chain(m, id, offsets);
            if (m->scratch[id])
                list_push(m->temp, &rows, id);
        }
    }
    while (rows.count)
        inst_remove(m, list_pop(&rows));
    for (uint32_t i = 0; i < variables.count; i++)
        if (m->scratch[variables.items[i]])
            retype_variable(m, variables.items[i]);
}
