/* Edge values at each width, and what bits mean. Shares no arithmetic with the optimizer. */
#include "tests/folding/folding.h"

#include <math.h>

uint64_t all_ones(uint32_t width)
{
    return UINT64_MAX >> (64 - width);
}

int64_t as_signed(uint64_t bits, uint32_t width)
{
    return (int64_t)(bits << (64 - width)) >> (64 - width);
}

static int fraction_bits(uint32_t width)
{
    return width == 64 ? 52 : width == 32 ? 23 : 10;
}

static int bias(uint32_t width)
{
    return width == 64 ? 1023 : width == 32 ? 127 : 15;
}

static int exponent_field(uint64_t bits, uint32_t width)
{
    return (int)((bits & all_ones(width - 1)) >> fraction_bits(width));
}

bool is_denormal(uint64_t bits, uint32_t width)
{
    return exponent_field(bits, width) == 0 && (bits & all_ones(width - 1)) != 0;
}

double as_double(uint64_t bits, uint32_t width)
{
    int exponent = exponent_field(bits, width);
    double fraction = ldexp((double)(bits & all_ones(fraction_bits(width))), -fraction_bits(width));
    double size = exponent == 0                 ? ldexp(fraction, 1 - bias(width))
                  : exponent <= 2 * bias(width) ? ldexp(1 + fraction, exponent - bias(width))
                  : fraction == 0               ? INFINITY
                                                : NAN;
    return as_signed(bits, width) < 0 ? -size : size;
}

static uint64_t infinity_bits(uint32_t width)
{
    return all_ones(width - 1) & ~all_ones(fraction_bits(width));
}

uint64_t number_bits(Type type, double number)
{
    if (type.kind != 'f')
        return (uint64_t)(int64_t)number & all_ones(type.width);
    uint64_t sign = (uint64_t)(signbit(number) != 0) << (type.width - 1);
    if (number == 0)
        return sign;
    int exponent = ilogb(number);
    if (exponent > bias(type.width))
        return sign | infinity_bits(type.width);
    int shift = fraction_bits(type.width);
    uint64_t fraction = (uint64_t)ldexp(fabs(number), shift - exponent) & all_ones(shift);
    return sign | (uint64_t)(exponent + bias(type.width)) << shift | fraction;
}

static uint64_t float_edge(Type type, uint32_t index)
{
    uint64_t sign = (uint64_t)1 << (type.width - 1);
    uint64_t infinity = infinity_bits(type.width);
    uint64_t least_normal = (uint64_t)1 << fraction_bits(type.width);
    const uint64_t special[] = {
        infinity - 1,
        sign | (infinity - 1),
        least_normal,
        infinity,
        sign | infinity,
        1,
        infinity | least_normal / 2,
        sign | (least_normal - 1),
    };
    /* The later ones are for rounding, and for the limits of each integer type. Lavapipe rounds a
     * double 1.5 to 1, so ties that round up are left to the case simplify-instructions/ties. */
    static const double numbers[] = {
        0,    -0.0, 1,   -1,   4,   -2.5,  0.1,    3,       0.5,    -0.5,    2.75,   -0.3,
        2.25, 127,  128, -128, 256, 32768, 0x1p31, -0x1p31, 0x1p32, -0x1p63, 0x1p63, 0x1p64,
    };
    _Static_assert(TEST_COUNT(special) + TEST_COUNT(numbers) == EDGES, "one value for each edge");
    return index < TEST_COUNT(special) ? special[index]
                                       : number_bits(type, numbers[index - TEST_COUNT(special)]);
}

uint64_t edge_value(Type type, uint32_t index)
{
    if (type.kind == 'f')
        return float_edge(type, index);
    uint64_t least = (uint64_t)1 << (type.width - 1);
    const uint64_t values[EDGES] = {
        0,
        1,
        -1,
        least,
        least - 1,
        least + 1,
        2,
        -2,
        3,
        -7,
        13,
        type.width - 1,
        type.width,
        least / 2 + 5,
        0x9e3779b97f4a7c15,
        least - 3,
        /* Around the largest integers that each float holds, and the limits of narrower types. */
        2048,
        2049,
        65504,
        65520,
        1 << 24,
        (1 << 24) + 1,
        (1 << 24) + 3,
        -(1 << 24) - 1,
        (1ULL << 53) - 1,
        (1ULL << 53) + 1,
        (1ULL << 60) + (1ULL << 36) + 1,
        128,
        256,
        -129,
        32768,
        1ULL << 31,
    };
    return values[index] & all_ones(type.width);
}
