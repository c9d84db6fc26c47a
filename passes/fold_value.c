/* Picks the folding rules for a value, by its opcode and by the passes that share the walk. */
#include "passes/combine_lanes.h"
#include "passes/fold/evaluate.h"
#include "passes/fold/rules.h"
#include "passes/walk.h"

enum { MOST_REWRITES = 4 };

/* Direct3D 9 multiplies as (a == 0 ? 0 : b) * (b == 0 ? 0 : a). A driver has one instruction for
 * that, and may not see it once a comparison is folded. */
static bool guards_a_product(const Module *m, Id id)
{
    Id next = m->insts[id].next;
    return op_of(m, id) == SpvOpFOrdEqual && op_of(m, next) == SpvOpSelect &&
           operand(m, next, 0) == id;
}

/* A copy that ssa-rewrite made for demote-phis, unless the switch is about to go. */
static bool enters_a_switch(const Module *m, Id id)
{
    if (op_of(m, id) != SpvOpCopyObject)
        return false;
    Id terminator = terminator_of(m, m->insts[id].owner);
    return op_of(m, terminator) == SpvOpSwitch && !is_constant(m, operand(m, terminator, 0));
}

/* An identity needs a constant among the two operands, or the same one twice. */
static inline bool may_be_identity(const Module *m, const Inst *inst)
{
    return inst->id_end == 2 && !inst->holes &&
           (is_constant(m, inst->args[1]) || is_constant(m, inst->args[0]) ||
            inst->args[0] == inst->args[1]);
}

/* The walk is past the place of the operation on scalars, so that is simplified here. */
static Id fold_splats_fully(Walk *w, Id id)
{
    Module *m = w->m;
    if (!fold_splats(m, id))
        return 0;
    Id scalar = m->insts[id].args[0];
    Id simpler = fold_value(w, scalar);
    if (!simpler && (w->passes & NUMBERING) && value_table_has_room(&w->values))
        simpler = find_twin(w, scalar);
    if (simpler)
        inst_replace(m, scalar, simpler);
    return id;
}

static inline Id fold_arithmetic(Walk *w, Id id)
{
    Module *m = w->m;
    Id result = may_be_identity(m, inst_at(m, id)) ? fold_identity(m, id) : 0;
    result = result ? result : fold_pattern(m, id);
    return result || !type_lanes(m, type_of(m, id)) ? result : fold_splats_fully(w, id);
}

static inline Id apply_rules(Walk *w, Id id)
{
    Module *m = w->m;
    const Inst *inst = inst_at(m, id);
    if (w->for_driver && (guards_a_product(m, id) || enters_a_switch(m, id)))
        return 0;
    if (inst->op == SpvOpCompositeExtract)
        return w->passes & (EVALUATING | PASS_SET(PASS_INSERT_EXTRACT))
                   ? fold_extract(m, id, &w->extract_steps)
                   : 0;
    if (is_access_chain(inst->op))
        return walk_runs(w, PASS_COMBINE_CHAINS) ? fold_access_chain(m, id) : 0;
    if ((w->passes & EVALUATING) && operands_are_constant(m, inst)) {
        Id constant = evaluate(m, inst->op, inst->type, args_from(inst, 0));
        if (constant)
            return constant;
    }
    if (!(w->passes & PROPAGATING))
        return 0;
    if (inst->op == SpvOpCompositeConstruct && !(w->changes & CHANGE_LANES_ALIKE) &&
        may_combine_lanes(m, id))
        w->changes |= CHANGE_LANES_ALIKE;
    if (is_builder_op(inst->op))
        return type_lanes(m, inst->type) ? fold_vector(m, id) : fold_aggregate(m, id);
    if (inst->op == SpvOpCopyObject || inst->op == SpvOpBitcast)
        return fold_copy(m, id);
    return walk_runs(w, PASS_SIMPLIFY) ? fold_arithmetic(w, id) : 0;
}

Id fold_value(Walk *w, Id id)
{
    Module *m = w->m;
    for (int i = 0; i < MOST_REWRITES && !has_trait(m, id, TRAIT_NON_UNIFORM | TRAIT_OTHER); i++) {
        Id result = apply_rules(w, id);
        if (result != id)
            return result && type_of(m, result) == type_of(m, id) ? result : 0;
        resolve_args(m, inst_at(m, id));
    }
    return 0;
}
