/* Rules that look at the instruction behind an operand. */

#include "passes/fold/evaluate.h"
#include "passes/fold/rules.h"

/* The first operand of `id` if that is an `op` which rules may see through; else 0. */
static Id inside(const Module *m, Id id, SpvOp op)
{
    bool matches = op_of(m, id) == op && !has_trait(m, id, TRAIT_NON_UNIFORM | TRAIT_OTHER);
    Id inner = matches && m->insts[id].id_end ? operand(m, id, 0) : 0;
    return inner && can_bypass(m, id, inner) ? inner : 0;
}

static SpvOp opposite_comparison(SpvOp op)
{
    static const uint16_t pairs[][2] = {
        {SpvOpIEqual, SpvOpINotEqual},
        {SpvOpLogicalEqual, SpvOpLogicalNotEqual},
        {SpvOpULessThan, SpvOpUGreaterThanEqual},
        {SpvOpUGreaterThan, SpvOpULessThanEqual},
        {SpvOpSLessThan, SpvOpSGreaterThanEqual},
        {SpvOpSGreaterThan, SpvOpSLessThanEqual},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        if (pairs[i][0] == op || pairs[i][1] == op)
            return pairs[i][pairs[i][0] == op];
    return SpvOpNop;
}

/* Operations that undo themselves. */
static Id fold_involution(Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    Id value = inst->args[0];
    Id inner = inside(m, value, inst->op);
    /* Under float controls a negation flushes a denormal. */
    bool may_flush = inst->op == SpvOpFNegate && (m->features & FEATURE_FLOAT_CONTROLS);
    if (inner)
        return may_flush || !can_bypass(m, id, inner) ? 0 : as_own_type(m, id, inner);
    SpvOp opposite = inst->op == SpvOpLogicalNot ? opposite_comparison(op_of(m, value)) : SpvOpNop;
    /* RelaxedPrecision means nothing to a bool, but would narrow a comparison. */
    if (opposite == SpvOpNop || has_trait(m, value, TRAITS_OWN) || has_trait(m, id, TRAIT_RELAXED))
        return 0;
    return rewritten(m, id, opposite, ARGS(operand(m, value, 0), operand(m, value, 1)));
}

/* An OpCopyObject or OpBitcast. */
Id fold_copy(Module *m, Id id)
{
    Id value = m->insts[id].args[0];
    if (op_of(m, id) == SpvOpCopyObject || type_of(m, value) == type_of(m, id))
        return value;
    Id inner = inside(m, value, SpvOpBitcast);
    bool of_numbers = type_width(m, type_scalar(m, type_of(m, inner))) &&
                      type_width(m, type_scalar(m, type_of(m, id)));
    return of_numbers ? as_own_type(m, id, inner) : 0;
}

static Id fold_select(Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    Id condition = inst->args[0], if_true = inst->args[1], if_false = inst->args[2];
    uint64_t bits = 0;
    if (if_true == if_false)
        return if_true;
    if (constant_bits(m, condition, &bits))
        return bits ? if_true : if_false;
    Lanes lanes;
    if (constant_lanes(m, condition, &lanes) && lanes.count == type_lanes(m, inst->type)) {
        uint32_t args[2 + MAX_LANES] = {if_true, if_false};
        for (uint32_t i = 0; i < lanes.count; i++)
            args[2 + i] = lanes.bits[i] ? i : lanes.count + i;
        return rewritten(m, id, SpvOpVectorShuffle, (Args){args, 2 + lanes.count});
    }
    if (inside(m, condition, SpvOpLogicalNot))
        return rewritten(m, id, SpvOpSelect, ARGS(operand(m, condition, 0), if_false, if_true));
    if (op_of(m, inst->type) != SpvOpTypeBool)
        return 0;
    if (if_false == condition || (constant_bits(m, if_false, &bits) && !bits))
        return rewritten(m, id, SpvOpLogicalAnd, ARGS(condition, if_true));
    if (if_true == condition || (constant_bits(m, if_true, &bits) && bits))
        return rewritten(m, id, SpvOpLogicalOr, ARGS(condition, if_false));
    return 0;
}

/* `(c ? 1 : 0) != 0` and the like, which is how HLSL keeps a bool. */
static Id fold_compared_select(Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    Id select = inst->args[0];
    Id condition = inside(m, select, SpvOpSelect);
    uint64_t if_true = 0, if_false = 0, wanted = 0;
    if (type_of(m, condition) != inst->type || !constant_bits(m, inst->args[1], &wanted) ||
        !constant_bits(m, operand(m, select, 1), &if_true) ||
        !constant_bits(m, operand(m, select, 2), &if_false) ||
        (if_true == wanted) == (if_false == wanted))
        return 0;
    if ((if_true == wanted) == (inst->op == SpvOpIEqual))
        return condition;
    return rewritten(m, id, SpvOpLogicalNot, ARGS(condition));
}

/* (x op a) op b is x op (a op b), for integers. */
static Id fold_regrouped(Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    int side = is_constant(m, inst->args[1]);
    Id inner = inst->args[!side], outer_constant = inst->args[side];
    if (!is_constant(m, outer_constant) || !inside(m, inner, inst->op) ||
        has_trait(m, inner, TRAIT_RELAXED))
        return 0;
    int inner_side = is_constant(m, operand(m, inner, 1));
    Id both =
        evaluate(m, inst->op, inst->type, ARGS(operand(m, inner, inner_side), outer_constant));
    return both ? rewritten(m, id, inst->op, ARGS(operand(m, inner, !inner_side), both)) : 0;
}

/* a + -b is a - b, to the last bit. */
static Id fold_negated_term(Module *m, Id id, SpvOp add, SpvOp subtract, SpvOp negate)
{
    const Inst *inst = inst_at(m, id);
    Id left = inst->args[0], right = inst->args[1];
    if (inside(m, right, negate))
        return rewritten(m, id, inst->op == add ? subtract : add, ARGS(left, operand(m, right, 0)));
    if (inst->op == add && inside(m, left, negate))
        return rewritten(m, id, subtract, ARGS(right, operand(m, left, 0)));
    return 0;
}

static Id fold_integer_sum(Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    Id left = inst->args[0], right = inst->args[1];
    if (inside(m, left, inst->op == SpvOpIAdd ? SpvOpISub : SpvOpIAdd) &&
        operand(m, left, 1) == right)
        return as_own_type(m, id, operand(m, left, 0));
    Id regrouped = inst->op == SpvOpIAdd ? fold_regrouped(m, id) : 0;
    return regrouped ? regrouped : fold_negated_term(m, id, SpvOpIAdd, SpvOpISub, SpvOpSNegate);
}

/* v * vec(s, s, s) needs no second vector. */
static Id fold_scaling(Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    uint32_t lanes = type_lanes(m, inst->type);
    for (int side = 1; lanes && side >= 0; side--) {
        Id factor = inst->args[side];
        Id scalar = inside(m, factor, SpvOpCompositeConstruct);
        if (scalar && repeated_operand(m, factor, lanes))
            return rewritten(m, id, SpvOpVectorTimesScalar, ARGS(inst->args[!side], scalar));
    }
    return 0;
}

static Id fold_dynamic_index(Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    uint32_t index = 0;
    if (!constant_index(m, inst->args[inst->count - 1], &index) ||
        index >= type_lanes(m, type_of(m, inst->args[0])))
        return 0;
    if (inst->op == SpvOpVectorExtractDynamic)
        return rewritten(m, id, SpvOpCompositeExtract, ARGS(inst->args[0], index));
    return rewritten(m, id, SpvOpCompositeInsert, ARGS(inst->args[1], inst->args[0], index));
}

static Id fold_image(const Module *m, Id id)
{
    Id image = inside(m, m->insts[id].args[0], SpvOpSampledImage);
    return m->insts[image].owner == m->insts[id].owner ? image : 0;
}

/* min(x, x), and functions that change nothing the second time. */
static Id fold_glsl(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    /* Under float controls each of them flushes a denormal. */
    if (inst->count < 3 || (m->features & FEATURE_FLOAT_CONTROLS) ||
        !can_bypass(m, id, inst->args[2]))
        return 0;
    Id x = inst->args[2];
    uint32_t op = glsl_op_of(m, id);
    bool picks = (op >= GLSLstd450FMin && op <= GLSLstd450SMax) || op == GLSLstd450NMin ||
                 op == GLSLstd450NMax;
    if (picks)
        return inst->count == 4 && inst->args[3] == x ? x : 0;
    /* Round, RoundEven, Trunc, the two Abs, the two Sign, Floor and Ceil. */
    bool is_idempotent = op >= GLSLstd450Round && op <= GLSLstd450Ceil;
    return is_idempotent && glsl_op_of(m, x) == op ? x : 0;
}

Id fold_pattern(Module *m, Id id)
{
    switch (op_of(m, id)) {
    case SpvOpSNegate:
    case SpvOpFNegate:
    case SpvOpNot:
    case SpvOpLogicalNot:
        return fold_involution(m, id);
    case SpvOpTranspose:
        return is_constant(m, m->insts[id].args[0]) ? fold_matrix(m, id) : fold_involution(m, id);
    case SpvOpMatrixTimesScalar:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
    case SpvOpOuterProduct:
        return fold_matrix(m, id);
    case SpvOpSelect:
        return fold_select(m, id);
    case SpvOpIEqual:
    case SpvOpINotEqual:
        return fold_compared_select(m, id);
    case SpvOpIAdd:
    case SpvOpISub:
        return fold_integer_sum(m, id);
    case SpvOpIMul:
    case SpvOpBitwiseAnd:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
        return fold_regrouped(m, id);
    case SpvOpFAdd:
    case SpvOpFSub:
        return fold_negated_term(m, id, SpvOpFAdd, SpvOpFSub, SpvOpFNegate);
    case SpvOpFMul:
        return fold_scaling(m, id);
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
        return fold_dynamic_index(m, id);
    case SpvOpExtInst:
        return fold_glsl(m, id);
    case SpvOpImage:
        return fold_image(m, id);
    default:
        return 0;
    }
}
