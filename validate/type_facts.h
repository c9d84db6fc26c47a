/* What rules ask about a type, worked out once where it is declared. */
#ifndef SPVCACHE_VALIDATE_TYPE_FACTS_H
#define SPVCACHE_VALIDATE_TYPE_FACTS_H

#include "ir/module.h"

/*
 * A type has at most one bit of each of the four groups. A pattern may have several, and a type
 * fits it if it has one of the pattern's bits in each group that the pattern mentions.
 */
typedef enum Shape {
    SHAPE_BOOL = 1 << 0,
    SHAPE_SIGNED = 1 << 1,
    SHAPE_UNSIGNED = 1 << 2,
    SHAPE_FLOAT = 1 << 3,
    SHAPE_KINDS = (1 << 4) - 1,

    SHAPE_SCALAR = 1 << 4,
    SHAPE_VECTOR = 1 << 5,
    SHAPE_MATRIX = 1 << 6,
    SHAPE_COOPERATIVE = 1 << 7,
    SHAPE_POINTER = 1 << 8,
    SHAPE_IMAGE = 1 << 9,
    SHAPE_SAMPLER = 1 << 10,
    SHAPE_SAMPLED_IMAGE = 1 << 11,
    SHAPE_ACCELERATION = 1 << 12,
    SHAPE_STRUCT = 1 << 13,
    SHAPE_ARRAY = 1 << 14,
    SHAPE_FORMS = (1 << 15) - (1 << 4),

    SHAPE_16 = 1 << 15,
    SHAPE_32 = 1 << 16,
    SHAPE_64 = 1 << 17,
    SHAPE_WIDTHS = (1 << 18) - (1 << 15),

    SHAPE_X2 = 1 << 18,
    SHAPE_X3 = 1 << 19,
    SHAPE_X4 = 1 << 20,
    SHAPE_LENGTHS = (1 << 21) - (1 << 18),

    SHAPE_INT = SHAPE_SIGNED | SHAPE_UNSIGNED,
    SHAPE_NUMBER = SHAPE_INT | SHAPE_FLOAT,
    SHAPE_LANES = SHAPE_SCALAR | SHAPE_VECTOR,
    SHAPE_INT32 = SHAPE_INT | SHAPE_SCALAR | SHAPE_32,
    SHAPE_FLOAT32 = SHAPE_FLOAT | SHAPE_SCALAR | SHAPE_32,
} Shape;

/* What a type is or has among its parts. */
typedef enum Content {
    /* These show through a pointer as well. */
    HOLDS_STORAGE_ONLY_8 = 1 << 0, /* a number that the module may store, but not compute with */
    HOLDS_STORAGE_ONLY_16 = 1 << 1,
    HOLDS_IMAGE_OR_SAMPLER = 1 << 2,
    HOLDS_ACCELERATION = 1 << 3,
    HOLDS_COOPERATIVE = 1 << 4,
    HOLDS_DESCRIPTOR = 1 << 5,
    HOLDS_THROUGH_POINTERS = (1 << 6) - 1,

    HOLDS_BOOL = 1 << 6,
    HOLDS_USER_BOOL = 1 << 7, /* one that is no built-in */
    HOLDS_RUNTIME_ARRAY = 1 << 8,
    HOLDS_BLOCK = 1 << 9,
    HOLDS_LOGICAL_POINTER = 1 << 10,
    HOLDS_FIXED_POINTER = 1 << 11, /* a logical one that may not be a variable pointer */
    HOLDS_NO_NULL = 1 << 12,       /* something that has no null value */
    HOLDS_MATRIX = 1 << 13,
    HOLDS_TINY_FLOAT = 1 << 14,  /* of less than a byte */
    HOLDS_VECTOR_ID = 1 << 15,   /* a vector whose length is given by an id */
    HOLDS_OPEN_VECTOR = 1 << 16, /* one whose length specialization decides */
    HOLDS_LONG_VECTOR = 1 << 17, /* of more than four components */

    HOLDS_STORAGE_ONLY = HOLDS_STORAGE_ONLY_8 | HOLDS_STORAGE_ONLY_16,
} Content;

typedef struct TypeFacts {
    uint32_t shape;
    uint32_t holds;
    Id component;    /* the scalar of a scalar, a vector or either kind of matrix */
    uint32_t width;  /* of that, in bits */
    uint32_t length; /* 1 for a scalar, else components, columns or elements; 0 if not known */
    uint8_t largest_scalar; /* in bytes */
    uint8_t depth;          /* of structs directly in structs */
    bool is_encoded;        /* its component is a float that is not IEEE 754's */
    bool is_block;
    bool is_buffer_block;
    bool has_built_ins;
    bool is_declared_ahead;
} TypeFacts;

static inline bool shape_fits(uint32_t shape, uint32_t pattern)
{
    uint32_t common = shape & pattern;
    return (!(pattern & SHAPE_KINDS) || (common & SHAPE_KINDS)) &&
           (!(pattern & SHAPE_FORMS) || (common & SHAPE_FORMS)) &&
           (!(pattern & SHAPE_WIDTHS) || (common & SHAPE_WIDTHS)) &&
           (!(pattern & SHAPE_LENGTHS) || (common & SHAPE_LENGTHS));
}

#endif
