#include "passes/effects.h"

static OpKind glsl_effect(uint32_t op)
{
    switch (op) {
    case GLSLstd450Bad:
    case GLSLstd450Modf: /* these two write through a pointer */
    case GLSLstd450Frexp:
        return KIND_OPAQUE;
    case GLSLstd450InterpolateAtCentroid:
    case GLSLstd450InterpolateAtSample:
    case GLSLstd450InterpolateAtOffset:
        return KIND_READ;
    default:
        return op <= GLSLstd450NClamp ? KIND_PURE : KIND_OPAQUE;
    }
}

OpKind effect_by_operands(const Module *m, Id id)
{
    SpvOp op = op_of(m, id);
    if (op == SpvOpExtInst)
        return glsl_effect(glsl_op_of(m, id));
    if ((op == SpvOpImageRead || op == SpvOpImageSparseRead) && (m->features & FEATURE_VOLATILE))
        return KIND_OPAQUE;
    const Inst *inst = inst_at(m, id);
    const OpInfo *info = &grammar_ops[op];
    /* After a barrier, a non-private texel shows what others wrote, also through a buffer. */
    uint32_t may_change = SpvImageOperandsVolatileTexelMask | SpvImageOperandsNonPrivateTexelMask;
    if (info->kind == KIND_TEXTURE && inst->count > info->fixed &&
        (inst->args[info->fixed] & may_change))
        return KIND_OPAQUE;
    return info->kind;
}

bool is_lanewise(const Module *m, Id id)
{
    uint32_t op = glsl_op_of(m, id);
    return (info_of(m, id)->flags & OP_LANEWISE) ||
           (op >= GLSLstd450Round && op <= GLSLstd450InverseSqrt) ||
           (op >= GLSLstd450FMin && op <= GLSLstd450Fma) ||
           (op >= GLSLstd450NMin && op <= GLSLstd450NClamp);
}
