/* Questions about types. Each takes any id, and answers 0 where it does not apply. */
#ifndef SPVCACHE_IR_TYPES_H
#define SPVCACHE_IR_TYPES_H

#include "ir/edit.h"

enum { MAX_LANES = 4 };

/* In an OpVectorShuffle, a lane that comes from neither vector. */
#define UNDEFINED_LANE UINT32_MAX

static inline bool type_is_pointer(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypePointer || op_of(m, type) == SpvOpTypeUntypedPointerKHR;
}

/* 0 for an untyped pointer as well. */
static inline Id type_pointee(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypePointer ? m->insts[type].args[1] : 0;
}

/* SpvStorageClassMax if it is no pointer. */
static inline SpvStorageClass type_storage(const Module *m, Id type)
{
    return type_is_pointer(m, type) ? m->insts[type].args[0] : SpvStorageClassMax;
}

static inline uint32_t type_lanes(const Module *m, Id type)
{
    const Inst *inst = inst_at(m, type);
    return inst->op == SpvOpTypeVector && inst->args[1] <= MAX_LANES ? inst->args[1] : 0;
}

/* The component type of a vector; any other type is its own. */
static inline Id type_scalar(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeVector ? m->insts[type].args[0] : type;
}

/* In bits, of a scalar; a bool has one. */
static inline uint32_t type_declared_width(const Module *m, Id type)
{
    const Inst *inst = inst_at(m, type);
    if (inst->op == SpvOpTypeInt || inst->op == SpvOpTypeFloat)
        return inst->args[0] <= 64 ? inst->args[0] : 0;
    return inst->op == SpvOpTypeBool;
}

/* The same, but 0 for a float that names an encoding, such as bfloat16. Its bits do not mean what
 * those of an IEEE float do, so nothing may compute with them. */
static inline uint32_t type_width(const Module *m, Id type)
{
    const Inst *inst = inst_at(m, type);
    return inst->op == SpvOpTypeFloat && inst->count > 1 ? 0 : type_declared_width(m, type);
}

static inline bool type_is_aggregate(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeStruct || op_of(m, type) == SpvOpTypeArray;
}

#endif
