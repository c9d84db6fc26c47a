/* Algebraic identities of two-operand instructions, as a table. */
#include "passes/fold/evaluate.h"
#include "passes/fold/rules.h"
#include "passes/fold/scalar_math.h"

/* What one operand is, in every lane. True counts as ALL_ONES. */
typedef enum Operand { ZERO = 1, ONE, ALL_ONES, MINUS_ZERO, MINUS_ONE, THE_OTHER } Operand;
typedef enum Side { LEFT = 1, RIGHT = 2, EITHER = 3 } Side;
typedef enum Outcome {
    GIVES_OTHER,
    GIVES_ZERO,
    GIVES_ALL_ONES,
    NEGATES_OTHER,
    INVERTS_OTHER
} Outcome;

typedef struct Identity {
    uint8_t side;
    uint8_t operand;
    uint8_t outcome;
} Identity;

enum { MOST_IDENTITIES = 3 }; /* of one opcode */

// clang-format off
static const Identity identities[][MOST_IDENTITIES] = {
    /* These few hold for NaN, infinity and both zeros. x + 0, x * 0 and x - x do not. */
    [SpvOpFMul]                   = {{EITHER, ONE,        GIVES_OTHER},
                                     {EITHER, MINUS_ONE,  NEGATES_OTHER}},
    [SpvOpVectorTimesScalar]      = {{RIGHT,  ONE,        GIVES_OTHER},
                                     {RIGHT,  MINUS_ONE,  NEGATES_OTHER}},
    [SpvOpMatrixTimesScalar]      = {{RIGHT,  ONE,        GIVES_OTHER}},
    [SpvOpFDiv]                   = {{RIGHT,  ONE,        GIVES_OTHER}},
    [SpvOpFAdd]                   = {{EITHER, MINUS_ZERO, GIVES_OTHER}},
    [SpvOpFSub]                   = {{RIGHT,  ZERO,       GIVES_OTHER},
                                     {LEFT,   MINUS_ZERO, NEGATES_OTHER}},
    [SpvOpFOrdLessThan]           = {{RIGHT,  THE_OTHER,  GIVES_ZERO}},
    [SpvOpFOrdGreaterThan]        = {{RIGHT,  THE_OTHER,  GIVES_ZERO}},
    [SpvOpFOrdNotEqual]           = {{RIGHT,  THE_OTHER,  GIVES_ZERO}},
    [SpvOpFUnordEqual]            = {{RIGHT,  THE_OTHER,  GIVES_ALL_ONES}},
    [SpvOpFUnordLessThanEqual]    = {{RIGHT,  THE_OTHER,  GIVES_ALL_ONES}},
    [SpvOpFUnordGreaterThanEqual] = {{RIGHT,  THE_OTHER,  GIVES_ALL_ONES}},

    [SpvOpIAdd]                   = {{EITHER, ZERO,       GIVES_OTHER}},
    [SpvOpISub]                   = {{RIGHT,  ZERO,       GIVES_OTHER},
                                     {LEFT,   ZERO,       NEGATES_OTHER},
                                     {RIGHT,  THE_OTHER,  GIVES_ZERO}},
    [SpvOpIMul]                   = {{EITHER, ZERO,       GIVES_ZERO},
                                     {EITHER, ONE,        GIVES_OTHER},
                                     {EITHER, ALL_ONES,   NEGATES_OTHER}},
    [SpvOpUDiv]                   = {{RIGHT,  ONE,        GIVES_OTHER}},
    [SpvOpSDiv]                   = {{RIGHT,  ONE,        GIVES_OTHER}},
    [SpvOpUMod]                   = {{RIGHT,  ONE,        GIVES_ZERO}},
    [SpvOpSMod]                   = {{RIGHT,  ONE,        GIVES_ZERO}},
    [SpvOpSRem]                   = {{RIGHT,  ONE,        GIVES_ZERO}},

    [SpvOpBitwiseAnd]             = {{EITHER, ZERO,       GIVES_ZERO},
                                     {EITHER, ALL_ONES,   GIVES_OTHER},
                                     {RIGHT,  THE_OTHER,  GIVES_OTHER}},
    [SpvOpBitwiseOr]              = {{EITHER, ZERO,       GIVES_OTHER},
                                     {EITHER, ALL_ONES,   GIVES_ALL_ONES},
                                     {RIGHT,  THE_OTHER,  GIVES_OTHER}},
    [SpvOpBitwiseXor]             = {{EITHER, ZERO,       GIVES_OTHER},
                                     {EITHER, ALL_ONES,   INVERTS_OTHER},
                                     {RIGHT,  THE_OTHER,  GIVES_ZERO}},
    [SpvOpShiftLeftLogical]       = {{RIGHT,  ZERO,       GIVES_OTHER},
                                     {LEFT,   ZERO,       GIVES_ZERO}},
    [SpvOpShiftRightLogical]      = {{RIGHT,  ZERO,       GIVES_OTHER},
                                     {LEFT,   ZERO,       GIVES_ZERO}},
    [SpvOpShiftRightArithmetic]   = {{RIGHT,  ZERO,       GIVES_OTHER},
                                     {LEFT,   ZERO,       GIVES_ZERO}},

    [SpvOpLogicalAnd]             = {{EITHER, ZERO,       GIVES_ZERO},
                                     {EITHER, ALL_ONES,   GIVES_OTHER},
                                     {RIGHT,  THE_OTHER,  GIVES_OTHER}},
    [SpvOpLogicalOr]              = {{EITHER, ZERO,       GIVES_OTHER},
                                     {EITHER, ALL_ONES,   GIVES_ALL_ONES},
                                     {RIGHT,  THE_OTHER,  GIVES_OTHER}},
    [SpvOpLogicalEqual]           = {{EITHER, ZERO,       INVERTS_OTHER},
                                     {EITHER, ALL_ONES,   GIVES_OTHER},
                                     {RIGHT,  THE_OTHER,  GIVES_ALL_ONES}},
    [SpvOpLogicalNotEqual]        = {{EITHER, ZERO,       GIVES_OTHER},
                                     {EITHER, ALL_ONES,   INVERTS_OTHER},
                                     {RIGHT,  THE_OTHER,  GIVES_ZERO}},

    [SpvOpIEqual]                 = {{RIGHT,  THE_OTHER,  GIVES_ALL_ONES}},
    [SpvOpINotEqual]              = {{RIGHT,  THE_OTHER,  GIVES_ZERO}},
    [SpvOpSLessThan]              = {{RIGHT,  THE_OTHER,  GIVES_ZERO}},
    [SpvOpSGreaterThan]           = {{RIGHT,  THE_OTHER,  GIVES_ZERO}},
    [SpvOpSLessThanEqual]         = {{RIGHT,  THE_OTHER,  GIVES_ALL_ONES}},
    [SpvOpSGreaterThanEqual]      = {{RIGHT,  THE_OTHER,  GIVES_ALL_ONES}},
    [SpvOpULessThan]              = {{RIGHT,  THE_OTHER,  GIVES_ZERO},
                                     {RIGHT,  ZERO,       GIVES_ZERO}},
    [SpvOpUGreaterThan]           = {{RIGHT,  THE_OTHER,  GIVES_ZERO},
                                     {LEFT,   ZERO,       GIVES_ZERO}},
    [SpvOpULessThanEqual]         = {{RIGHT,  THE_OTHER,  GIVES_ALL_ONES},
                                     {LEFT,   ZERO,       GIVES_ALL_ONES}},
    [SpvOpUGreaterThanEqual]      = {{RIGHT,  THE_OTHER,  GIVES_ALL_ONES},
                                     {RIGHT,  ZERO,       GIVES_ALL_ONES}},
};
// clang-format on

static Operand classify_constant(const Module *m, Id id)
{
    /* Equal constants have one id, so one lane stands for all. */
    uint32_t lanes = type_lanes(m, type_of(m, id));
    Id type = type_scalar(m, type_of(m, id));
    uint32_t width = type_width(m, type);
    uint64_t bits = 0;
    if (op_of(m, id) == SpvOpConstantNull
            ? !width
            : !constant_bits(m, lanes ? repeated_operand(m, id, lanes) : id, &bits))
        return 0;
    if (op_of(m, type) != SpvOpTypeFloat)
        return bits == 0 ? ZERO : bits == width_mask(width) ? ALL_ONES : bits == 1 ? ONE : 0;
    /* Under float controls even x * 1 does something: it flushes a denormal. */
    if (m->features & FEATURE_FLOAT_CONTROLS)
        return 0;
    bool negative = sign_extend(bits, width) < 0;
    uint64_t magnitude = bits & width_mask(width - 1);
    if (magnitude == 0)
        return negative ? MINUS_ZERO : ZERO;
    return magnitude != float_bits(1, width) ? 0 : negative ? MINUS_ONE : ONE;
}

static inline Operand classify(const Module *m, Id id)
{
    return is_constant(m, id) ? classify_constant(m, id) : 0;
}

static Id apply(Module *m, Id id, Outcome outcome, Id other)
{
    Id type = type_of(m, id);
    SpvOp scalar = op_of(m, type_scalar(m, type));
    if (!can_bypass(m, id, other))
        return 0;
    if (outcome == GIVES_OTHER)
        return as_own_type(m, id, other);
    if (!type_width(m, type_scalar(m, type)))
        return 0;
    if (outcome == GIVES_ZERO || outcome == GIVES_ALL_ONES)
        return constant_splat(m, type, outcome == GIVES_ZERO ? 0 : UINT64_MAX);
    if (outcome == NEGATES_OTHER)
        return rewritten(m, id, scalar == SpvOpTypeFloat ? SpvOpFNegate : SpvOpSNegate,
                         ARGS(other));
    return rewritten(m, id, scalar == SpvOpTypeBool ? SpvOpLogicalNot : SpvOpNot, ARGS(other));
}

Id fold_identity(Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    if (inst->op >= sizeof identities / sizeof *identities || !identities[inst->op]->side)
        return 0;
    Id left = inst->args[0], right = inst->args[1];
    Operand is_left = classify(m, left);
    Operand is_right = left == right ? THE_OTHER : classify(m, right);
    if (!is_left && !is_right)
        return 0;
    for (int i = 0; i < MOST_IDENTITIES; i++) {
        const Identity *rule = &identities[inst->op][i];
        if ((rule->side & RIGHT) && rule->operand == is_right)
            return apply(m, id, rule->outcome, left);
        if ((rule->side & LEFT) && rule->operand == is_left)
            return apply(m, id, rule->outcome, right);
    }
    return 0;
}
