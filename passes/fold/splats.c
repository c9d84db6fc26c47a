/* Arithmetic on vectors that have one value in every lane is done once, on that value. */
#include "passes/fold/rules.h"

enum { MOST_ARGS = 5 };

/* The scalar that fills `id`, or that `id` is; else 0. */
static Id splat_value(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    uint32_t lanes = type_lanes(m, inst->type);
    if (!lanes)
        return type_width(m, inst->type) || id == m->glsl_import ? id : 0;
    if ((inst->op != SpvOpCompositeConstruct && inst->op != SpvOpConstantComposite) ||
        has_trait(m, id, TRAIT_NON_UNIFORM))
        return 0;
    return repeated_operand(m, id, lanes);
}

Id fold_splats(Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    uint32_t args[MOST_ARGS] = {0};
    if (inst->count > MOST_ARGS || !is_lanewise(m, id) ||
        has_trait(m, inst->type, TRAIT_UNCOPYABLE))
        return 0;
    bool all_global = true;
    FOR_ID_ARGS (arg, inst) {
        if (!(args[arg - inst->args] = splat_value(m, *arg)))
            return 0;
        all_global &= is_global(m, *arg);
    }
    if (all_global)
        return 0; /* no construct would go, and one would come */
    if (inst->op == SpvOpExtInst)
        args[1] = inst->args[1];
    SpvOp op = inst->op == SpvOpVectorTimesScalar ? SpvOpFMul : inst->op;
    Id scalar = inst_emit(m, id, op, type_scalar(m, inst->type), (Args){args, inst->count});
    decorations_copy(m, id, scalar, TRAITS_OWN);
    decorations_remove(m, id, TRAIT_NO_CONTRACTION);
    const Id lanes[MAX_LANES] = {scalar, scalar, scalar, scalar};
    return rewritten(m, id, SpvOpCompositeConstruct, (Args){lanes, type_lanes(m, inst->type)});
}
