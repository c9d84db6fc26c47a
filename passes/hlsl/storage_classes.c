/*
 * fix-storage-class: gives each pointer the type that follows from its base. DXC declares every
 * parameter a Function pointer, so after inlining they are wrong. Keeps the CFG.
 */
#include "passes/hlsl/hlsl.h"
#include "passes/origin.h"

/* 0 if the index does not fit. */
static Id part_type(const Module *m, Id type, Id index)
{
    uint32_t member = 0;
    if (op_of(m, type) == SpvOpTypeStruct)
        return constant_index(m, index, &member) ? type_member(m, type, member) : 0;
    return is_any_array(m, type) ? m->insts[type].args[0] : type_member(m, type, 0);
}

static void fix_chain(Module *m, Id chain, uint32_t first_index)
{
    Id base = operand(m, chain, 0);
    Id type = pointee_of(m, base);
    if (!type)
        return;
    for (uint32_t i = first_index; type && i < m->insts[chain].count; i++)
        type = part_type(m, type, operand(m, chain, i));
    type = type ? type : pointee_of(m, chain);
    if (type && (type != pointee_of(m, chain) || storage_of(m, base) != storage_of(m, chain)))
        m->insts[chain].type = intern_pointer_type(m, storage_of(m, base), type);
}

/* A copy, phi or select takes the type of the first of its values that is defined. */
static void fix_choice(Module *m, Id id, uint32_t first, uint32_t step)
{
    if (!is_resource(m, id) || type_is_aggregate(m, type_of(m, id)))
        return;
    for (uint32_t i = first; i < m->insts[id].count; i += step) {
        if (op_of(m, operand(m, id, i)) != SpvOpUndef && is_resource(m, operand(m, id, i))) {
            m->insts[id].type = type_of(m, operand(m, id, i));
            return;
        }
    }
}

/* `value` as a `type` that has the same members in another layout. A resource, such as an image
 * with a format, keeps its own type: the copy only takes it through a local. */
static Id converted(Module *m, Id before, Id value, Id type, int depth)
{
    Id source = type_of(m, value);
    if (source == type)
        return value;
    if (!type_is_aggregate(m, type))
        return m->copies_resources && op_of(m, type) == op_of(m, source) && is_resource(m, value)
                   ? inst_emit(m, before, SpvOpCopyObject, type, ARGS(value))
                   : value;
    if (depth == LONGEST_PATH || !same_outline(m, source, type))
        return value;
    uint32_t count = type_member_count(m, type);
    module_spend(m, (uint64_t)count * WORK_PER_INSTRUCTION, "copies between layouts");
    Id *members = ARENA_ARRAY(m->temp, Id, count);
    for (uint32_t i = 0; i < count; i++) {
        Id member =
            inst_emit(m, before, SpvOpCompositeExtract, type_member(m, source, i), ARGS(value, i));
        members[i] = converted(m, before, member, type_member(m, type, i), depth + 1);
    }
    return inst_emit(m, before, SpvOpCompositeConstruct, type, (Args){members, count});
}

static void fix_load(Module *m, Id load)
{
    Id type = pointee_of(m, operand(m, load, 0));
    if (!type || type == type_of(m, load))
        return;
    if (!type_is_aggregate(m, type) && is_resource(m, load)) {
        m->insts[load].type = type;
    } else if (same_outline(m, type, type_of(m, load))) {
        Id actual = inst_clone(m, load);
        m->insts[actual].type = type;
        ring_insert_before(m, load, actual);
        inst_replace(m, load, converted(m, load, actual, type_of(m, load), 0));
    }
}

void fix_storage_classes(Job *job, Function *function)
{
    Module *m = job->m;
    FOR_CODE (id, m, function) {
        SpvOp op = op_of(m, id);
        if (is_access_chain(op))
            fix_chain(m, id, 1);
        else if (op == SpvOpPtrAccessChain)
            fix_chain(m, id, 2);
        else if (op == SpvOpCopyObject || op == SpvOpSelect)
            fix_choice(m, id, op == SpvOpSelect, 1);
        else if (op == SpvOpPhi)
            fix_choice(m, id, 0, 2);
        else if (op == SpvOpLoad)
            fix_load(m, id);
        else if (op == SpvOpStore)
            m->insts[id].args[1] =
                converted(m, id, operand(m, id, 1), pointee_of(m, operand(m, id, 0)), 0);
    }
}
