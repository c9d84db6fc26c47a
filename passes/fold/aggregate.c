/* Structs, arrays and matrices that are taken apart and put together, and chains of pointers. */
#include "passes/fold/rules.h"

enum { LARGEST_GATHERED = 32, MOST_CHAIN_INDICES = 32 };

/* Whether `part` is what `whole` has at `path`. */
static bool is_extract_of(const Module *m, Id part, Id whole, Args path)
{
    const Inst *inst = inst_at(m, part);
    return inst->op == SpvOpCompositeExtract && operand(m, part, 0) == whole &&
           inst->count == 1 + path.count &&
           memcmp(inst->args + 1, path.words, path.count * sizeof(uint32_t)) == 0;
}

static Id fold_reassembly(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    if (!inst->count || op_of(m, inst->args[0]) != SpvOpCompositeExtract ||
        inst->count != type_member_count(m, inst->type))
        return 0;
    Id whole = operand(m, inst->args[0], 0);
    for (uint32_t i = 0; i < inst->count; i++)
        if (!is_extract_of(m, inst->args[i], whole, ARGS(i)))
            return 0;
    return type_of(m, whole) == inst->type ? whole : 0;
}

/* Inserts that set every member are one construct. */
static Id fold_insert_chain(Module *m, Id id)
{
    uint32_t count = type_member_count(m, type_of(m, id));
    if (!count || count > LARGEST_GATHERED)
        return 0;
    Id members[LARGEST_GATHERED] = {0};
    uint32_t missing = count;
    Id link = id;
    for (uint32_t steps = 0; missing && steps < 2 * count; steps++, link = operand(m, link, 1)) {
        const Inst *inst = inst_at(m, link);
        if (inst->op != SpvOpCompositeInsert || inst->count != 3 || inst->args[2] >= count)
            break;
        if (!members[inst->args[2]]) {
            members[inst->args[2]] = operand(m, link, 0);
            missing--;
        }
    }
    bool from_construct =
        op_of(m, link) == SpvOpCompositeConstruct && m->insts[link].count == count;
    if (missing && (!from_construct || count > MAX_LANES))
        return 0;
    for (uint32_t i = 0; i < count; i++)
        members[i] = members[i] ? members[i] : operand(m, link, i);
    return rewritten(m, id, SpvOpCompositeConstruct, (Args){members, count});
}

Id fold_aggregate(Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    if (inst->op == SpvOpCompositeConstruct)
        return fold_reassembly(m, id);
    if (inst->op != SpvOpCompositeInsert)
        return 0;
    if (is_extract_of(m, inst->args[0], inst->args[1], args_from(inst, 2)))
        return inst->args[1];
    return fold_insert_chain(m, id);
}

Id fold_access_chain(Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    Id base = inst->args[0];
    const Inst *inner = inst_at(m, base);
    if (inst->count == 1)
        return base;
    if (!is_access_chain(inner->op) || has_trait(m, base, TRAIT_NON_UNIFORM | TRAIT_OTHER) ||
        inner->count + inst->count > MOST_CHAIN_INDICES)
        return 0;
    SpvOp op = inner->op == inst->op ? inst->op : SpvOpAccessChain;
    return rewritten(m, id, op, args_join(m, args_from(inner, 0), args_from(inst, 1)));
}
