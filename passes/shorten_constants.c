/*
 * shorten-constants: where an instruction takes an integer of either sign, it gets one that the
 * module needs anyway. Vectors of zeros become OpConstantNull. What is left unused stays for
 * eliminate-dead-code-aggressive. Keeps the CFG.
 */
#include "ir/use_counts.h"
#include "passes/memory.h"

/* The first arg from which on the sign of an integer's type does not matter; past the last if
 * there is none. */
static uint32_t first_signless_arg(const Inst *inst)
{
    SpvOp op = inst->op;
    if (is_access_chain(op))
        return 1;
    bool is_signless = op == SpvOpIAdd || op == SpvOpISub || op == SpvOpIMul ||
                       (op >= SpvOpIEqual && op <= SpvOpSLessThanEqual) ||
                       (op >= SpvOpShiftRightLogical && op <= SpvOpBitwiseAnd);
    if (op == SpvOpBitFieldSExtract || op == SpvOpBitFieldUExtract)
        return 1;
    return is_signless ? 0 : inst->count;
}

/* Constants that mean the same in both of the `types`, as drivers differ on a wide index. */
static bool is_small_integer(const Module *m, Id id, const Id types[2])
{
    uint32_t index = 0;
    return (type_of(m, id) == types[0] || type_of(m, id) == types[1]) && !m->decorations[id] &&
           constant_index(m, id, &index);
}

/* Pairs of an instruction and the index of such an arg. Takes those off `uses`. */
static List list_signless_uses(Module *m, const Id types[2], uint32_t *uses)
{
    List found = {0};
    for (Id id = FIRST_INSTRUCTION; id < m->count; id++) {
        if (!is_present(m, id) || !is_in_block(m, id))
            continue;
        for (uint32_t i = first_signless_arg(inst_at(m, id)); i < m->insts[id].count; i++) {
            Id constant = operand(m, id, i);
            if (!is_small_integer(m, constant, types))
                continue;
            list_push(m->temp, &found, id);
            list_push(m->temp, &found, i);
            if (--uses[constant] == 0)
                uses[type_of(m, constant)]--;
        }
    }
    return found;
}

static void share_integers(Module *m)
{
    const Id types[2] = {intern_find(m, SpvOpTypeInt, 0, ARGS(32, 0)),
                         intern_find(m, SpvOpTypeInt, 0, ARGS(32, 1))};
    if (!types[0] || !types[1])
        return;
    Id counted = m->count;
    uint32_t *uses = uses_count(m);
    List found = list_signless_uses(m, types, uses);
    /* The other type goes if nothing else needs it. */
    bool usual = uses[types[1]] > uses[types[0]];
    for (uint32_t i = 0; i < found.count; i += 2) {
        Id *arg = &m->insts[found.items[i]].args[found.items[i + 1]];
        uint32_t value = 0;
        constant_index(m, resolve(m, *arg), &value);
        Id other = intern_find(m, SpvOpConstant, types[!usual], ARGS(value));
        *arg = other < counted && uses[other] && other ? other
                                                       : constant_scalar(m, types[usual], value);
        m->settled[found.items[i]] = false;
    }
}

static bool is_zero(const Module *m, Id id)
{
    uint64_t bits = 0;
    return op_of(m, id) == SpvOpConstantNull || (constant_bits(m, id, &bits) && !bits);
}

/* Integers stay, since tools read an offset or a workgroup's size from their parts. */
static void make_zeros_null(Module *m)
{
    FOR_RING (id, m, SECTION_GLOBALS) {
        const Inst *inst = inst_at(m, id);
        bool is_null = inst->op == SpvOpConstantComposite && !m->decorations[id] &&
                       op_of(m, type_scalar(m, inst->type)) == SpvOpTypeFloat &&
                       !has_trait(m, inst->type, TRAIT_UNCOPYABLE);
        for (uint32_t i = 0; is_null && i < inst->count; i++)
            is_null = is_zero(m, operand(m, id, i));
        if (is_null)
            inst_rewrite(m, id, SpvOpConstantNull, NO_ARGS);
    }
}

void shorten_constants(Job *job)
{
    share_integers(job->m);
    make_zeros_null(job->m);
}
