#include "passes/memory.h"

#include <spirv/unified1/GLSL.std.450.h>

enum { LONGEST_POINTER_CHAIN = 32 };

Id pointer_variable(const Module *m, Id pointer)
{
    for (int step = 0; step < LONGEST_POINTER_CHAIN; step++) {
        SpvOp op = op_of(m, pointer);
        if (op == SpvOpVariable)
            return pointer;
        if (!is_access_chain(op) && op != SpvOpCopyObject)
            break;
        pointer = operand(m, pointer, 0);
    }
    return 0;
}

MemoryClass variable_memory(const Module *m, Id variable)
{
    uint32_t traits = m->traits[variable] | m->traits[type_of(m, variable)];
    if (traits & TRAIT_VOLATILE)
        return MEMORY_VOLATILE;
    if (traits & TRAIT_UNSTABLE)
        return MEMORY_UNSTABLE;
    MemoryClass buffer = traits & TRAIT_NON_WRITABLE ? MEMORY_READ_ONLY : MEMORY_SHARED;
    switch (variable_storage(m, variable)) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
        return MEMORY_OWN;
    case SpvStorageClassOutput:
        return m->features & FEATURE_SHARED_OUTPUTS ? MEMORY_UNSTABLE : MEMORY_OWN;
    case SpvStorageClassInput:
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR:
        return MEMORY_CONSTANT;
    case SpvStorageClassUniform:
        return traits & TRAIT_BUFFER_BLOCK ? buffer : MEMORY_CONSTANT;
    case SpvStorageClassStorageBuffer:
        return buffer;
    default:
        return MEMORY_SHARED;
    }
}

Access access_of(const Module *m, Id id)
{
    Id variable = pointer_variable(m, operand(m, id, 0));
    if (!is_plain_access(inst_at(m, id)))
        return (Access){MEMORY_VOLATILE, variable};
    if (variable)
        return (Access){variable_memory(m, variable), variable};
    return (Access){m->features & FEATURE_VOLATILE ? MEMORY_VOLATILE : MEMORY_UNKNOWN, 0};
}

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

OpKind effect_of(const Module *m, Id id)
{
    SpvOp op = op_of(m, id);
    if (op == SpvOpExtInst)
        return glsl_effect(glsl_op_of(m, id));
    if ((op == SpvOpImageRead || op == SpvOpImageSparseRead) && (m->features & FEATURE_VOLATILE))
        return KIND_OPAQUE;
    const Inst *inst = inst_at(m, id);
    const OpInfo *info = &grammar_ops[op];
    if (info->kind == KIND_TEXTURE && inst->count > info->fixed &&
        (inst->args[info->fixed] & SpvImageOperandsVolatileTexelMask))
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
