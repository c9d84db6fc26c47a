/* Typed memory and the seeded values that fill it. Like Vulkan's hosts, assumes little-endian. */
#include "tools/verify/memory.h"

#include <math.h>
#include <string.h>

enum {
    MAX_SIZE = 64 << 20,
    REGION_ALIGNMENT = 256, /* the most that a device may ask of an offset */
    HALF_FRACTION_BITS = 10,
    HALF_BIAS = 15,
    HALF_SIGN = 0x8000,
};

uint32_t scalar_size(Scalar scalar)
{
    static const uint8_t sizes[] = {
        [SCALAR_NONE] = 1,    [SCALAR_BYTE] = 1,    [SCALAR_NORM8] = 1,   [SCALAR_INT8] = 1,
        [SCALAR_INT16] = 2,   [SCALAR_INT32] = 4,   [SCALAR_INT64] = 8,   [SCALAR_FLOAT16] = 2,
        [SCALAR_FLOAT32] = 4, [SCALAR_FLOAT64] = 8, [SCALAR_ADDRESS] = 8,
    };
    return sizes[scalar];
}

bool scalar_is_float(Scalar scalar)
{
    return scalar == SCALAR_FLOAT16 || scalar == SCALAR_FLOAT32 || scalar == SCALAR_FLOAT64;
}

uint64_t scalar_bits(Scalar scalar, const uint8_t *bytes)
{
    uint64_t bits = 0;
    memcpy(&bits, bytes, scalar_size(scalar));
    return bits;
}

static double half_value(unsigned bits)
{
    int exponent = (int)(bits >> HALF_FRACTION_BITS) & 31;
    double fraction = ldexp(bits & ((1U << HALF_FRACTION_BITS) - 1), -HALF_FRACTION_BITS);
    double value = ldexp(1 + fraction, exponent - HALF_BIAS);
    if (exponent == 0)
        value = ldexp(fraction, 1 - HALF_BIAS);
    if (exponent == 31)
        value = fraction > 0 ? NAN : INFINITY;
    return bits & HALF_SIGN ? -value : value;
}

/* Truncates; for values that are zero or well within the range of a half. */
static uint64_t half_bits(double value)
{
    int exponent = 0;
    double fraction = frexp(fabs(value), &exponent) * 2 - 1;
    exponent += HALF_BIAS - 1;
    if (fraction < 0 || exponent <= 0)
        return 0;
    return (value < 0 ? HALF_SIGN : 0) | (uint64_t)exponent << HALF_FRACTION_BITS |
           (uint64_t)ldexp(fraction, HALF_FRACTION_BITS);
}

double scalar_float(Scalar scalar, const uint8_t *bytes)
{
    if (scalar == SCALAR_FLOAT16)
        return half_value((unsigned)scalar_bits(scalar, bytes));
    if (scalar == SCALAR_FLOAT32) {
        float single = 0;
        memcpy(&single, bytes, sizeof single);
        return single;
    }
    double value = 0;
    memcpy(&value, bytes, sizeof value);
    return value;
}

void memory_grow(Memory *memory, uint64_t size)
{
    if (size > MAX_SIZE)
        FAIL(memory->arena, "the inputs would take more than 64 MiB");
    if (size <= memory->size)
        return;
    if (size > memory->capacity) {
        Memory old = *memory;
        memory->bytes = arena_alloc(memory->arena, 2 * size);
        memory->scalars = arena_alloc(memory->arena, 2 * size);
        memory->capacity = 2 * size;
        if (old.size > 0) {
            memcpy(memory->bytes, old.bytes, old.size);
            memcpy(memory->scalars, old.scalars, old.size);
        }
    }
    memset(memory->bytes + memory->size, 0, size - memory->size);
    memset(memory->scalars + memory->size, SCALAR_NONE, size - memory->size);
    memory->size = size;
}

uint32_t memory_begin_region(Memory *memory, uint64_t seed)
{
    memory->random = seed;
    return (uint32_t)(memory->size / REGION_ALIGNMENT + 1) * REGION_ALIGNMENT;
}

/* SplitMix64. */
static uint64_t next_random(Memory *memory)
{
    uint64_t bits = memory->random += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

static void write_seeded(uint8_t *bytes, Scalar scalar, uint64_t bits, FloatRange range)
{
    double unit = (double)(bits >> 11) * 0x1p-53;
    double value = range == FLOATS_UNIT ? unit : unit * 2 - 0.25;
    float single = (float)value;
    if (scalar == SCALAR_FLOAT64)
        memcpy(&bits, &value, sizeof value);
    else if (scalar == SCALAR_FLOAT32)
        memcpy(&bits, &single, sizeof single);
    else if (scalar == SCALAR_FLOAT16)
        bits = half_bits(value);
    else if (scalar != SCALAR_BYTE && scalar != SCALAR_NORM8)
        bits %= MEMORY_INTEGER_LIMIT;
    memcpy(bytes, &bits, scalar_size(scalar));
}

void memory_fill(Memory *memory, uint64_t offset, Scalar scalar, uint64_t count, FloatRange range)
{
    uint32_t size = scalar_size(scalar);
    memory_grow(memory, offset + count * size);
    for (; count > 0; count--, offset += size) {
        write_seeded(memory->bytes + offset, scalar, next_random(memory), range);
        memset(memory->scalars + offset, SCALAR_NONE, size);
        memory->scalars[offset] = (uint8_t)scalar;
    }
}
