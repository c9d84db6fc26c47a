/*
 * Float operations on constants, done in double, which holds any half or float exactly.
 *
 * Only what every device agrees on is folded. Denormals may be flushed and NaNs differ, so neither
 * goes in or comes out of arithmetic. Only addition, subtraction, multiplication and conversion
 * from integers are correctly rounded in Vulkan; every other result must be exact. No libm is used.
 */
#include <float.h>
#include <math.h>

#include "passes/fold/scalar_math.h"

#define TWO_TO_52 4503599627370496.0
#define LEAST_NORMAL_HALF 0.00006103515625

static double from_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static uint64_t to_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint32_t fraction_width(uint32_t width)
{
    return width == 16 ? 10 : width == 32 ? 23 : 52;
}

static uint64_t exponent_bias(uint32_t width)
{
    return width_mask(width - fraction_width(width) - 2);
}

/* False for a denormal. */
static bool decode(uint64_t bits, uint32_t width, double *value)
{
    uint32_t fraction_bits = fraction_width(width);
    uint64_t fraction = bits & width_mask(fraction_bits);
    uint64_t exponent = (bits & width_mask(width - 1)) >> fraction_bits;
    uint64_t bias = exponent_bias(width);
    uint64_t wide = exponent == 0 ? 0 : exponent == 2 * bias + 1 ? 2047 : exponent + 1023 - bias;
    *value = from_bits((bits >> (width - 1)) << 63 | wide << 52 | fraction << (52 - fraction_bits));
    return exponent || !fraction;
}

uint64_t float_bits(double value, uint32_t width)
{
    uint64_t bits = to_bits(value);
    uint32_t fraction_bits = fraction_width(width);
    uint64_t exponent = value == 0 ? 0 : (bits >> 52 & 2047) + exponent_bias(width) - 1023;
    return (bits >> 63) << (width - 1) | exponent << fraction_bits |
           (bits & width_mask(52)) >> (52 - fraction_bits);
}

static double magnitude(double value)
{
    return from_bits(to_bits(value) & width_mask(63));
}

static double with_sign_of(double value, double model)
{
    return signbit(model) ? -magnitude(value) : magnitude(value);
}

static double least_normal(uint32_t width)
{
    return width == 16 ? LEAST_NORMAL_HALF : width == 32 ? FLT_MIN : DBL_MIN;
}

static bool exactly(const ScalarOp *s, double value, uint64_t *result)
{
    double least = least_normal(s->result_width);
    double most = s->result_width == 16 ? 65504.0 : s->result_width == 32 ? FLT_MAX : DBL_MAX;
    if (value != 0 && !(magnitude(value) >= least && magnitude(value) <= most))
        return false;
    *result = float_bits(value, s->result_width);
    return (to_bits(value) & width_mask(52 - fraction_width(s->result_width))) == 0;
}

/* Rounding to double and then to float is harmless for these operations. Halves are never rounded,
 * because devices disagree on the direction. */
static bool rounded(const ScalarOp *s, double value, bool is_exact, uint64_t *result)
{
    if (!s->may_round || s->result_width == 16)
        return is_exact && exactly(s, value, result);
    if (s->result_width == 64 || value == 0)
        return exactly(s, value, result);
    return magnitude(value) >= FLT_MIN && magnitude(value) <= FLT_MAX &&
           exactly(s, (float)value, result);
}

static bool sum_is_exact(double a, double b)
{
    double sum = a + b;
    return sum - a == b && sum - b == a;
}

static uint32_t significant_bits(double value)
{
    return value == 0 ? 0 : 53 - __builtin_ctzll(to_bits(value) | (uint64_t)1 << 52);
}

static bool product_is_exact(double a, double b)
{
    uint32_t in_a = significant_bits(a), in_b = significant_bits(b);
    return in_a + in_b <= 53 || in_a == 1 || in_b == 1;
}

static bool multiply(const ScalarOp *s, double a, double b, uint64_t *result)
{
    bool underflows = a * b == 0 && a != 0 && b != 0;
    return !underflows && rounded(s, a * b, product_is_exact(a, b), result);
}

static bool divide(const ScalarOp *s, double a, double b, uint64_t *result)
{
    /* Devices multiply by the reciprocal, which they may flush. */
    if (b == 0 || magnitude(b) > 1 / least_normal(s->result_width))
        return false;
    double quotient = a / b;
    return product_is_exact(quotient, b) && quotient * b == a && exactly(s, quotient, result);
}

static double truncated(double value)
{
    return magnitude(value) >= TWO_TO_52 ? value : with_sign_of((double)(int64_t)value, value);
}

static double floored(double value)
{
    return truncated(value) > value ? truncated(value) - 1 : truncated(value);
}

static double nearest_even(double value)
{
    return magnitude(value) >= TWO_TO_52
               ? value
               : with_sign_of(magnitude(value) + TWO_TO_52 - TWO_TO_52, value);
}

static bool square_root(const ScalarOp *s, double value, uint64_t *result)
{
    if (value <= 0)
        return false;
    double root = from_bits((to_bits(value) >> 1) + ((uint64_t)1023 << 51));
    for (int step = 0; step < 6; step++)
        root = (root + value / root) / 2;
    return product_is_exact(root, root) && root * root == value && exactly(s, root, result);
}

/* Which of two zeros is the lesser is up to the device. */
static bool can_order(double a, double b)
{
    return a != b || to_bits(a) == to_bits(b);
}

static bool clamp(const ScalarOp *s, const double *x, uint64_t *result)
{
    return x[1] <= x[2] && can_order(x[0], x[1]) && can_order(x[0], x[2]) &&
           can_order(x[1], x[2]) &&
           exactly(s,
                   x[0] < x[1]   ? x[1]
                   : x[0] > x[2] ? x[2]
                                 : x[0],
                   result);
}

/* With an exact product it does not matter whether the device fuses. */
static bool multiply_add(const ScalarOp *s, const double *x, uint64_t *result)
{
    ScalarOp exact = *s;
    exact.may_round = false;
    return multiply(&exact, x[0], x[1], result) &&
           rounded(s, x[0] * x[1] + x[2], sum_is_exact(x[0] * x[1], x[2]), result);
}

static bool quantize(const ScalarOp *s, double value, uint64_t *result)
{
    return exactly(&(ScalarOp){.result_width = 16}, value, result) && exactly(s, value, result);
}

static bool calculate(const ScalarOp *s, const double *x, uint64_t *result)
{
    double a = x[0], b = x[1];
    switch (s->op) {
    // clang-format off
    case SpvOpFAdd:          return rounded(s, a + b, sum_is_exact(a, b), result);
    case SpvOpFSub:          return rounded(s, a - b, sum_is_exact(a, -b), result);
    case SpvOpVectorTimesScalar:
    case SpvOpFMul:          return multiply(s, a, b, result);
    case SpvOpFDiv:          return divide(s, a, b, result);
    case SpvOpFNegate:       return exactly(s, -a, result);
    case SpvOpFConvert:      return exactly(s, a, result);
    case SpvOpQuantizeToF16: return quantize(s, a, result);
    case GLSL_OP(FAbs):      return exactly(s, magnitude(a), result);
    case GLSL_OP(FSign):     return a != 0 && exactly(s, with_sign_of(1, a), result);
    case GLSL_OP(Trunc):     return exactly(s, truncated(a), result);
    case GLSL_OP(Floor):     return exactly(s, floored(a), result);
    case GLSL_OP(Ceil):      return exactly(s, -floored(-a), result);
    case GLSL_OP(RoundEven): return exactly(s, nearest_even(a), result);
    case GLSL_OP(Round):     return magnitude(a - truncated(a)) != 0.5 && exactly(s, nearest_even(a), result);
    case GLSL_OP(Fract):     return sum_is_exact(a, -floored(a)) && exactly(s, a - floored(a), result);
    case GLSL_OP(Sqrt):      return square_root(s, a, result);
    case GLSL_OP(Step):      return exactly(s, b < a ? 0 : 1, result);
    case GLSL_OP(NMin):
    case GLSL_OP(FMin):      return can_order(a, b) && exactly(s, b < a ? b : a, result);
    case GLSL_OP(NMax):
    case GLSL_OP(FMax):      return can_order(a, b) && exactly(s, b > a ? b : a, result);
    case GLSL_OP(NClamp):
    case GLSL_OP(FClamp):    return clamp(s, x, result);
    case GLSL_OP(Fma):       return multiply_add(s, x, result);
    default:                 return false;
        // clang-format on
    }
}

static bool to_integer(const ScalarOp *s, double value, uint64_t *result)
{
    double half_range = (double)((uint64_t)1 << (s->result_width - 1));
    bool is_signed = s->op == SpvOpConvertFToS;
    if (value < (is_signed ? -half_range : 0) || value >= (is_signed ? 1 : 2) * half_range)
        return false;
    *result = is_signed ? (uint64_t)(int64_t)value : (uint64_t)value;
    return true;
}

static bool from_integer(const ScalarOp *s, uint64_t *result)
{
    double value =
        s->op == SpvOpConvertSToF ? (double)sign_extend(s->x[0], s->width) : (double)s->x[0];
    return magnitude(value) < 2 * TWO_TO_52 && rounded(s, value, true, result);
}

/* The opcodes come in pairs, the unordered one second. */
static bool compare(uint32_t op, double a, double b)
{
    if (isnan(a) || isnan(b))
        return (op - SpvOpFOrdEqual) % 2;
    switch (op - (op - SpvOpFOrdEqual) % 2) {
    // clang-format off
    case SpvOpFOrdEqual:         return a == b;
    case SpvOpFOrdNotEqual:      return a != b;
    case SpvOpFOrdLessThan:      return a < b;
    case SpvOpFOrdGreaterThan:   return a > b;
    case SpvOpFOrdLessThanEqual: return a <= b;
    default:                     return a >= b;
        // clang-format on
    }
}

static bool is_float_width(uint32_t width)
{
    return width == 16 || width == 32 || width == 64;
}

bool fold_float(const ScalarOp *s, uint64_t *result)
{
    if (s->op == SpvOpConvertSToF || s->op == SpvOpConvertUToF)
        return is_float_width(s->result_width) && from_integer(s, result);
    double x[3];
    bool finite = true;
    for (int i = 0; i < 3; i++) {
        if (!is_float_width(s->width) || !decode(s->x[i] & width_mask(s->width), s->width, &x[i]))
            return false;
        finite = finite && isfinite(x[i]);
    }
    if (s->op >= SpvOpFOrdEqual && s->op <= SpvOpFUnordGreaterThanEqual) {
        *result = compare(s->op, x[0], x[1]);
        return true;
    }
    if (s->op == SpvOpIsNan || s->op == SpvOpIsInf) {
        *result = !finite && (s->op == SpvOpIsNan) == (isnan(x[0]) != 0);
        return true;
    }
    if (s->op == SpvOpConvertFToS || s->op == SpvOpConvertFToU)
        return finite && to_integer(s, x[0], result);
    return finite && is_float_width(s->result_width) && calculate(s, x, result);
}
