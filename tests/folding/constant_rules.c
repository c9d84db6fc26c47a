/* The operations that fold when all their operands are constants, and when they must not. */
#include "tests/folding/folding.h"

#include <math.h>

static uint32_t width_of(const Check *check)
{
    return check->operands[0].width;
}

static bool by_zero(const Check *check, const uint64_t *x)
{
    (void)check;
    return x[1] == 0;
}

static bool by_zero_or_overflows(const Check *check, const uint64_t *x)
{
    uint32_t width = width_of(check);
    return x[1] == 0 || (x[1] == all_ones(width) && x[0] == all_ones(width - 1) + 1);
}

static bool by_zero_or_signed(const Check *check, const uint64_t *x)
{
    return as_signed(x[0], width_of(check)) < 0 || as_signed(x[1], width_of(check)) <= 0;
}

static bool over_wide(const Check *check, const uint64_t *x)
{
    return x[1] >= width_of(check);
}

static bool field_outside(const Check *check, const uint64_t *x)
{
    return x[check->operand_count - 2] + x[check->operand_count - 1] > width_of(check);
}

static bool empty_range(const Check *check, const uint64_t *x)
{
    uint32_t width = width_of(check);
    return check->result.kind == 'u' ? x[1] > x[2]
                                     : as_signed(x[1], width) > as_signed(x[2], width);
}

static bool denormal(const Check *check, const uint64_t *x)
{
    bool any = false;
    for (uint32_t i = 0; i < check->operand_count; i++)
        any |= is_denormal(x[i], width_of(check));
    return any;
}

static bool unusual(const Check *check, const uint64_t *x)
{
    bool any = denormal(check, x);
    for (uint32_t i = 0; i < check->operand_count; i++)
        any |= !isfinite(as_double(x[i], width_of(check)));
    return any;
}

static bool by_float_zero(const Check *check, const uint64_t *x)
{
    return unusual(check, x) || as_double(x[1], width_of(check)) == 0;
}

static bool negative(const Check *check, const uint64_t *x)
{
    return unusual(check, x) || as_double(x[0], width_of(check)) < 0;
}

static bool halfway(const Check *check, const uint64_t *x)
{
    return unusual(check, x) || fabs(fmod(as_double(x[0], width_of(check)), 1)) == 0.5;
}

static bool empty_float_range(const Check *check, const uint64_t *x)
{
    return unusual(check, x) || as_double(x[1], width_of(check)) > as_double(x[2], width_of(check));
}

static bool out_of_range(const Check *check, const uint64_t *x)
{
    bool is_signed = check->result.kind == 'i';
    double limit = ldexp(1, (int)check->result.width - is_signed);
    double value = trunc(as_double(x[0], width_of(check)));
    return unusual(check, x) || value >= limit || value < (is_signed ? -limit : 0);
}

static bool always(const Check *check, const uint64_t *x)
{
    (void)check;
    (void)x;
    return true;
}

// clang-format off
#define WHEN(signature, code, flags, forbids) {signature, code, flags, forbids, SpvOpNop}
#define TOTAL(signature, code) WHEN(signature, code, 0, NULL)
#define ORDERED_OR_NOT(name) \
    WHEN("b f f", "OpFOrd" name, 0, denormal), WHEN("b f f", "OpFUnord" name, 0, denormal)
#define SIGNED_OR_NOT(name) TOTAL("b u u", "OpS" name), TOTAL("b i i", "OpU" name)

/* Where it may, a type has the other signedness than the opcode, which is the one that counts. */
const Rule constant_rules[] = {
    TOTAL("i i u", "OpIAdd"), TOTAL("u i i", "OpISub"), TOTAL("i i i", "OpIMul"),
    TOTAL("i i", "OpSNegate"), TOTAL("u u", "OpNot"),
    TOTAL("i i i", "OpBitwiseAnd"), TOTAL("u u u", "OpBitwiseOr"), TOTAL("i u u", "OpBitwiseXor"),
    WHEN("u u u", "OpUDiv", 0, by_zero),
    WHEN("u u u", "OpUMod", 0, by_zero),
    WHEN("u u u", "OpSDiv", 0, by_zero_or_overflows),
    WHEN("i i i", "OpSRem", 0, by_zero_or_signed),
    WHEN("i i i", "OpSMod", 0, by_zero_or_signed),
    WHEN("i i i", "OpShiftLeftLogical", 0, over_wide),
    WHEN("i i u", "OpShiftRightLogical", 0, over_wide),
    WHEN("u u u", "OpShiftRightArithmetic", 0, over_wide),
    WHEN("i i j", "OpShiftRightArithmetic", ONLY_SCALAR, over_wide),
    WHEN("u u u U U", "OpBitFieldInsert", ONLY_32, field_outside),
    WHEN("u u U U", "OpBitFieldSExtract", ONLY_32, field_outside),
    WHEN("i i U U", "OpBitFieldUExtract", ONLY_32, field_outside),
    WHEN("u i", "OpBitCount", ONLY_32, NULL),
    WHEN("i i", "OpBitReverse", ONLY_32, NULL),
    WHEN("i i", "FindILsb", ONLY_32, NULL),
    WHEN("i u", "FindUMsb", ONLY_32, NULL),
    WHEN("i i", "FindSMsb", ONLY_32, NULL),
    TOTAL("i i", "SAbs"), TOTAL("i i", "SSign"),
    TOTAL("i i i", "UMin"), TOTAL("u u u", "SMin"), TOTAL("i i i", "UMax"), TOTAL("u u u", "SMax"),
    WHEN("u u u u", "UClamp", 0, empty_range),
    WHEN("i i i i", "SClamp", 0, empty_range),
    TOTAL("b i u", "OpIEqual"), TOTAL("b i i", "OpINotEqual"),
    SIGNED_OR_NOT("LessThan"), SIGNED_OR_NOT("LessThanEqual"),
    SIGNED_OR_NOT("GreaterThan"), SIGNED_OR_NOT("GreaterThanEqual"),

    WHEN("b b b", "OpLogicalAnd", ONLY_32, NULL),
    WHEN("b b b", "OpLogicalOr", ONLY_32, NULL),
    WHEN("b b b", "OpLogicalEqual", ONLY_32, NULL),
    WHEN("b b b", "OpLogicalNotEqual", ONLY_32, NULL),
    WHEN("b b", "OpLogicalNot", ONLY_32, NULL),
    WHEN("B b", "OpAny", ONLY_VECTOR, NULL),
    WHEN("B b", "$x = OpLogicalNot @b $a\n$r = OpAll @B $x", ONLY_VECTOR, NULL),
    TOTAL("i b i i", "OpSelect"), TOTAL("f b f f", "OpSelect"),

    TOTAL("v i", "OpUConvert"), TOTAL("j u", "OpSConvert"),
    TOTAL("i f", "OpBitcast"), TOTAL("f i", "OpBitcast"), TOTAL("w i", "OpBitcast"),
    TOTAL("i w", "OpBitcast"),
    WHEN("j f", "OpConvertFToS", MAY_STAY, out_of_range),
    WHEN("v f", "OpConvertFToU", MAY_STAY, out_of_range),
    WHEN("g u", "OpConvertSToF", MAY_STAY, NULL),
    WHEN("g i", "OpConvertUToF", MAY_STAY, NULL),
    WHEN("g f", "OpFConvert", MAY_STAY, unusual),
    WHEN("f f", "OpQuantizeToF16", MAY_STAY | ONLY_32 | ANY_ZERO, unusual),

    ORDERED_OR_NOT("Equal"), ORDERED_OR_NOT("NotEqual"),
    ORDERED_OR_NOT("LessThan"), ORDERED_OR_NOT("LessThanEqual"),
    ORDERED_OR_NOT("GreaterThan"), ORDERED_OR_NOT("GreaterThanEqual"),
    WHEN("b f", "OpIsNan", 0, denormal),
    WHEN("b f", "OpIsInf", 0, denormal),

    WHEN("f f", "OpFNegate", 0, unusual),
    WHEN("f f f", "OpFAdd", MAY_STAY, unusual),
    WHEN("f f f", "OpFSub", MAY_STAY, unusual),
    WHEN("f f f", "OpFMul", MAY_STAY, unusual),
    WHEN("f f f", "OpFDiv", MAY_STAY | ANY_ZERO | APPROXIMATE, by_float_zero),
    WHEN("f f F", "OpVectorTimesScalar", MAY_STAY | ONLY_VECTOR, unusual),
    WHEN("F f f", "OpDot", MAY_STAY | ONLY_VECTOR | ANY_ZERO, unusual),
    WHEN("f f f", "OpFMod", 0, always),
    WHEN("f f", "FAbs", 0, unusual),
    WHEN("f f", "FSign", MAY_STAY, unusual),
    WHEN("f f", "Trunc", ANY_ZERO, unusual),
    WHEN("f f", "Floor", ANY_ZERO, unusual),
    WHEN("f f", "Ceil", ANY_ZERO, unusual),
    WHEN("f f", "RoundEven", ANY_ZERO, unusual),
    WHEN("f f", "Round", ANY_ZERO, halfway),
    WHEN("f f", "Fract", MAY_STAY | ANY_ZERO, unusual),
    WHEN("f f", "Sqrt", MAY_STAY | APPROXIMATE, negative),
    WHEN("f f f", "Step", 0, unusual),
    WHEN("f f f", "FMin", MAY_STAY, unusual),
    WHEN("f f f", "FMax", MAY_STAY, unusual),
    WHEN("f f f", "NMin", MAY_STAY, unusual),
    WHEN("f f f", "NMax", MAY_STAY, unusual),
    WHEN("f f f f", "FClamp", MAY_STAY, empty_float_range),
    WHEN("f f f f", "NClamp", MAY_STAY, empty_float_range),
    WHEN("f f f f", "Fma", MAY_STAY | ANY_ZERO, unusual),
    {0},
};
// clang-format on
