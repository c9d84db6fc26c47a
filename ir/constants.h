/*
 * Reading and making constants, and the members of types, whose number may be one. A specialization
 * constant is no constant until it is frozen.
 */
#ifndef SPVCACHE_IR_CONSTANTS_H
#define SPVCACHE_IR_CONSTANTS_H

#include "ir/intern.h"
#include "ir/types.h"

static inline bool is_constant(const Module *m, Id id)
{
    return info_of(m, id)->kind == KIND_CONSTANT;
}

static inline uint64_t width_mask(uint32_t width)
{
    return width >= 64 ? UINT64_MAX : ((uint64_t)1 << width) - 1;
}

static inline int64_t sign_extend(uint64_t bits, uint32_t width)
{
    uint64_t sign = width_mask(width) ^ (width_mask(width) >> 1);
    return (int64_t)(((bits & width_mask(width)) ^ sign) - sign);
}

/* The bits of a scalar constant, zero-extended. */
bool constant_bits(const Module *m, Id id, uint64_t *bits);

/* An integer constant that can serve as an index: not negative, and within 31 bits. */
bool constant_index(const Module *m, Id id, uint32_t *index);

/* Of a struct, matrix, vector or array whose length is a constant; else 0. */
uint32_t type_member_count(const Module *m, Id type);

/* 0 as well if the index is not known to be in range. */
Id type_member(const Module *m, Id type, uint32_t index);

/* A member of a composite constant or of an OpUndef; 0 if that cannot be told. */
Id constant_member(Module *m, Id id, uint32_t index);

/* Turns `id` into the scalar constant of its type with these bits, in place. */
void constant_assign(Module *m, Id id, uint64_t bits);

Id constant_scalar(Module *m, Id type, uint64_t bits);
Id constant_bool(Module *m, bool value);

/* A 32-bit integer, of whichever signedness the module has to hand. */
Id constant_of_index(Module *m, uint32_t index);

#endif
