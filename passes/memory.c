#include "passes/memory.h"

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

/* Blocks with an explicit layout all lie in the same memory. */
bool is_separate_shared(const Module *m, Id variable)
{
    return !(m->features & FEATURE_SHARED_BLOCKS) && variable_memory(m, variable) == MEMORY_SHARED;
}
