/*
 * The one block of bytes that holds every input and output of a run, with the type of each scalar
 * beside it. Types make seeded values sane and tell the comparison where the floats are.
 */
#ifndef SPVCACHE_TOOLS_VERIFY_MEMORY_H
#define SPVCACHE_TOOLS_VERIFY_MEMORY_H

#include "tools/verify/fail.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum Scalar {
    SCALAR_NONE, /* padding, or a later byte of a wider scalar */
    SCALAR_BYTE, /* any bits: part of a packed texel */
    SCALAR_NORM8,
    SCALAR_INT8,
    SCALAR_INT16,
    SCALAR_INT32,
    SCALAR_INT64,
    SCALAR_FLOAT16,
    SCALAR_FLOAT32,
    SCALAR_FLOAT64,
    SCALAR_ADDRESS, /* an offset into this memory, which the shader sees as a device address */
} Scalar;

/* Seeded integers stay below this, so that they work as indices and loop bounds. */
enum { MEMORY_INTEGER_LIMIT = 8 };

typedef enum FloatRange {
    FLOATS_MIXED, /* -0.25 to 1.75: mostly positive, or roots and powers would all be NaN */
    FLOATS_UNIT,  /* 0 to 1: colours and depths */
} FloatRange;

/* Zero it and set `arena`. */
typedef struct Memory {
    Arena *arena;
    uint8_t *bytes;
    uint8_t *scalars; /* a Scalar for each byte */
    size_t size;
    size_t capacity;
    uint64_t random;
} Memory;

/* Grows to at least `size` bytes, with zeros. Fails past 64 MiB. */
void memory_grow(Memory *memory, uint64_t size);

/* Starts a region at the end, aligned for any use, whose values depend on `seed` alone. */
uint32_t memory_begin_region(Memory *memory, uint64_t seed);

/* Writes `count` seeded scalars in a row, growing as needed. */
void memory_fill(Memory *memory, uint64_t offset, Scalar scalar, uint64_t count, FloatRange range);

uint32_t scalar_size(Scalar scalar);
bool scalar_is_float(Scalar scalar);
uint64_t scalar_bits(Scalar scalar, const uint8_t *bytes);
double scalar_float(Scalar scalar, const uint8_t *bytes);

#endif
