/* strength-reduction: integer arithmetic with a power of two becomes a shift or a mask. Keeps the
 * CFG. */
#include "passes/fold/rules.h"

/* 0 unless `id` is a constant that has the same power of two, above 1, in every lane. */
static uint64_t power_of_two(const Module *m, Id id)
{
    uint32_t lanes = type_lanes(m, type_of(m, id));
    if (lanes && op_of(m, id) == SpvOpConstantComposite)
        id = repeated_operand(m, id, lanes);
    uint64_t bits = 0;
    return constant_bits(m, id, &bits) && bits > 1 && !(bits & (bits - 1)) ? bits : 0;
}

static Id constant_in_each_lane(Module *m, Id type, uint64_t bits)
{
    Id scalar = constant_scalar(m, type_scalar(m, type), bits);
    const Id copies[MAX_LANES] = {scalar, scalar, scalar, scalar};
    uint32_t lanes = type_lanes(m, type);
    return lanes ? intern(m, SpvOpConstantComposite, type, (Args){copies, lanes}) : scalar;
}

static void reduce(Module *m, Id id)
{
    SpvOp op = op_of(m, id);
    uint32_t side = op == SpvOpIMul && !power_of_two(m, operand(m, id, 1)) ? 0 : 1;
    Id factor = operand(m, id, side);
    uint64_t power = power_of_two(m, factor);
    if (!power || has_trait(m, type_of(m, id), TRAIT_COOPERATIVE))
        return;
    uint64_t bits = op == SpvOpUMod ? power - 1 : (uint64_t)__builtin_ctzll(power);
    SpvOp cheaper = op == SpvOpIMul   ? SpvOpShiftLeftLogical
                    : op == SpvOpUDiv ? SpvOpShiftRightLogical
                                      : SpvOpBitwiseAnd;
    /* 1 * INT_MIN does not overflow, but 1 << 31 does. */
    decorations_remove(m, id, TRAIT_NO_WRAP);
    Id constant = constant_in_each_lane(m, type_of(m, factor), bits);
    inst_rewrite(m, id, cheaper, ARGS(operand(m, id, 1 - side), constant));
}

void strength_reduction(Job *job, Function *function)
{
    Module *m = job->m;
    const Cfg *cfg = cfg_of(m, function);
    for (uint32_t b = 0; b < cfg->count; b++)
        FOR_RING (id, m, cfg->blocks[b].label)
            if (op_of(m, id) == SpvOpIMul || op_of(m, id) == SpvOpUDiv || op_of(m, id) == SpvOpUMod)
                reduce(m, id);
}
