/* Arithmetic on one lane of constants, at its true width. */
#ifndef SPVCACHE_PASSES_FOLD_SCALAR_MATH_H
#define SPVCACHE_PASSES_FOLD_SCALAR_MATH_H

#include "ir/constants.h"
#include "spirv_names.h"

/* Numbers GLSL.std.450 instructions alongside the core ones. */
#define GLSL_OP(name) (0x10000 + GLSLstd450##name)

enum { MOST_SCALAR_OPERANDS = 4 };

typedef struct ScalarOp {
    uint32_t op;
    uint32_t width; /* of the first operand */
    uint32_t result_width;
    uint64_t x[MOST_SCALAR_OPERANDS]; /* zero-extended; the opcode says whether they are signed */
    bool may_round;                   /* to nearest; otherwise a float result must be exact */
} ScalarOp;

/* False if the opcode is not theirs, or if the result is undefined or up to the device. */
bool fold_integer(const ScalarOp *s, uint64_t *result);
bool fold_float(const ScalarOp *s, uint64_t *result);

/* The bits of a number that the width can hold exactly. */
uint64_t float_bits(double value, uint32_t width);

#endif
