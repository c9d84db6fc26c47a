/* Integer and boolean operations on constants. Callers cut the result to its width. */
#include "passes/fold/scalar_math.h"

static bool give(uint64_t *result, uint64_t value)
{
    *result = value;
    return true;
}

static bool divide(const ScalarOp *s, uint64_t *result)
{
    uint64_t a = s->x[0], b = s->x[1];
    int64_t sa = sign_extend(a, s->width), sb = sign_extend(b, s->width);
    if (sb == 0) /* an invalid module's divisor can have bits beyond the width */
        return false;
    if (s->op == SpvOpUDiv || s->op == SpvOpUMod)
        return give(result, s->op == SpvOpUDiv ? a / b : a % b);
    if (s->op == SpvOpSDiv)
        return !(sb == -1 && a == (uint64_t)1 << (s->width - 1)) && give(result, sa / sb);
    /* Vulkan defines a remainder of negative operands only with maintenance8; devices differ. */
    return sa >= 0 && sb > 0 && give(result, a % b);
}

static bool shift(const ScalarOp *s, uint64_t *result)
{
    uint64_t a = s->x[0], count = s->x[1];
    if (count >= s->width)
        return false;
    if (s->op == SpvOpShiftLeftLogical)
        return give(result, a << count);
    if (s->op == SpvOpShiftRightLogical)
        return give(result, a >> count);
    return give(result, sign_extend(a >> count, s->width - count));
}

static bool bit_field(const ScalarOp *s, uint64_t *result)
{
    bool inserts = s->op == SpvOpBitFieldInsert;
    uint64_t offset = s->x[1 + inserts], count = s->x[2 + inserts];
    if (offset > s->width || count > s->width - offset)
        return false;
    if (count == 0)
        return give(result, inserts ? s->x[0] : 0);
    uint64_t mask = width_mask(count) << offset;
    if (inserts)
        return give(result, (s->x[0] & ~mask) | (s->x[1] << offset & mask));
    uint64_t field = (s->x[0] & mask) >> offset;
    return give(result,
                s->op == SpvOpBitFieldSExtract ? (uint64_t)sign_extend(field, count) : field);
}

static uint64_t reverse_bits(uint64_t bits, uint32_t width)
{
    uint64_t reversed = 0;
    for (uint32_t i = 0; i < width; i++)
        reversed = reversed << 1 | (bits >> i & 1);
    return reversed;
}

static uint64_t highest_bit(uint64_t bits)
{
    return bits ? 63U - __builtin_clzll(bits) : UINT64_MAX;
}

static bool fold_glsl(const ScalarOp *s, uint64_t *result)
{
    uint64_t a = s->x[0], b = s->x[1], c = s->x[2];
    int64_t sa = sign_extend(a, s->width), sb = sign_extend(b, s->width);
    int64_t sc = sign_extend(c, s->width);
    switch (s->op) {
    // clang-format off
    case GLSL_OP(SAbs):     return give(result, sa < 0 ? 0 - a : a);
    case GLSL_OP(SSign):    return give(result, (sa > 0) - (sa < 0));
    case GLSL_OP(UMin):     return give(result, a < b ? a : b);
    case GLSL_OP(SMin):     return give(result, sa < sb ? a : b);
    case GLSL_OP(UMax):     return give(result, a > b ? a : b);
    case GLSL_OP(SMax):     return give(result, sa > sb ? a : b);
    case GLSL_OP(UClamp):   return b <= c && give(result, a < b ? b : a > c ? c : a);
    case GLSL_OP(SClamp):   return sb <= sc && give(result, sa < sb ? b : sa > sc ? c : a);
    case GLSL_OP(FindILsb): return give(result, highest_bit(a & (0 - a)));
    case GLSL_OP(FindUMsb): return give(result, highest_bit(a));
    case GLSL_OP(FindSMsb): return give(result, highest_bit(sa < 0 ? ~sa : sa));
    default:                return false;
        // clang-format on
    }
}

static bool compare_or_fold_glsl(const ScalarOp *s, uint64_t *result)
{
    uint64_t a = s->x[0], b = s->x[1];
    int64_t sa = sign_extend(a, s->width), sb = sign_extend(b, s->width);
    switch (s->op) {
    // clang-format off
    case SpvOpLogicalEqual:
    case SpvOpIEqual:            return give(result, a == b);
    case SpvOpLogicalNotEqual:
    case SpvOpINotEqual:         return give(result, a != b);
    case SpvOpULessThan:         return give(result, a < b);
    case SpvOpULessThanEqual:    return give(result, a <= b);
    case SpvOpUGreaterThan:      return give(result, a > b);
    case SpvOpUGreaterThanEqual: return give(result, a >= b);
    case SpvOpSLessThan:         return give(result, sa < sb);
    case SpvOpSLessThanEqual:    return give(result, sa <= sb);
    case SpvOpSGreaterThan:      return give(result, sa > sb);
    case SpvOpSGreaterThanEqual: return give(result, sa >= sb);
    default:                     return fold_glsl(s, result);
        // clang-format on
    }
}

bool fold_integer(const ScalarOp *s, uint64_t *result)
{
    uint64_t a = s->x[0], b = s->x[1];
    switch (s->op) {
    // clang-format off
    case SpvOpIAdd:       return give(result, a + b);
    case SpvOpISub:       return give(result, a - b);
    case SpvOpIMul:       return give(result, a * b);
    case SpvOpSNegate:    return give(result, 0 - a);
    case SpvOpLogicalNot:
    case SpvOpNot:        return give(result, ~a);
    case SpvOpLogicalAnd:
    case SpvOpBitwiseAnd: return give(result, a & b);
    case SpvOpLogicalOr:
    case SpvOpBitwiseOr:  return give(result, a | b);
    case SpvOpBitwiseXor: return give(result, a ^ b);
    case SpvOpBitCount:   return give(result, __builtin_popcountll(a));
    case SpvOpBitReverse: return give(result, reverse_bits(a, s->width));
    case SpvOpUConvert:   return give(result, a);
    case SpvOpSConvert:   return give(result, sign_extend(a, s->width));
    case SpvOpSelect:     return give(result, a ? b : s->x[2]);
    case SpvOpUDiv: case SpvOpUMod: case SpvOpSDiv: case SpvOpSRem: case SpvOpSMod:
        return divide(s, result);
    case SpvOpShiftLeftLogical: case SpvOpShiftRightLogical: case SpvOpShiftRightArithmetic:
        return shift(s, result);
    case SpvOpBitFieldInsert: case SpvOpBitFieldSExtract: case SpvOpBitFieldUExtract:
        return bit_field(s, result);
    default:
        return compare_or_fold_glsl(s, result);
        // clang-format on
    }
}
