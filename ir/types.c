#include "ir/types.h"

#include "ir/constants.h"

uint32_t type_member_count(const Module *m, Id type)
{
    const Inst *inst = inst_at(m, type);
    uint32_t length = 0;
    switch (inst->op) {
    case SpvOpTypeStruct:
        return inst->count;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return inst->args[1];
    case SpvOpTypeArray:
        return constant_index(m, operand(m, type, 1), &length) ? length : 0;
    default:
        return 0;
    }
}

Id type_member(const Module *m, Id type, uint32_t index)
{
    if (index >= type_member_count(m, type))
        return 0;
    return m->insts[type].args[op_of(m, type) == SpvOpTypeStruct ? index : 0];
}
