/* Answers questions from the index of a module. */
#include "tools/verify/reflect.h"

const ReflectId *reflect_id(const Reflection *module, uint32_t id)
{
    return &module->ids[id < module->bound ? id : 0];
}

static RawInst definition_of(const Reflection *module, uint32_t id)
{
    uint32_t offset = reflect_id(module, id)->definition;
    return offset ? raw_inst_at(module->raw, offset) : (RawInst){0};
}

uint32_t reflect_word(const Reflection *module, uint32_t id, uint32_t index)
{
    return raw_word(definition_of(module, id), index);
}

SpvOp reflect_op(const Reflection *module, uint32_t id)
{
    return definition_of(module, id).op;
}

uint32_t reflect_member_count(const Reflection *module, uint32_t type)
{
    RawInst definition = definition_of(module, type);
    return definition.op == SpvOpTypeStruct ? definition.length - 2 : 0;
}

uint32_t reflect_variable_type(const Reflection *module, uint32_t variable)
{
    return reflect_word(module, reflect_word(module, variable, 1), 3);
}

static uint32_t group_decoration(const Reflection *module, uint32_t group, SpvDecoration kind)
{
    const ReflectDecoration *all = module->decorations;
    for (uint32_t i = *reflect_decoration_list(module, group, REFLECT_NONE); i; i = all[i].next)
        if (all[i].target == group && !all[i].group && all[i].kind == kind)
            return all[i].value;
    return REFLECT_NONE;
}

uint32_t reflect_decoration(const Reflection *module, uint32_t id, uint32_t member,
                            SpvDecoration kind)
{
    const ReflectDecoration *all = module->decorations;
    uint32_t value = REFLECT_NONE;
    for (uint32_t i = *reflect_decoration_list(module, id, member); i && value == REFLECT_NONE;
         i = all[i].next) {
        if (all[i].target != id || all[i].member != member)
            continue;
        if (all[i].group)
            value = group_decoration(module, all[i].group, kind);
        else if (all[i].kind == kind)
            value = all[i].value;
    }
    return value;
}

bool reflect_decorated(const Reflection *module, uint32_t id, SpvDecoration kind)
{
    return reflect_decoration(module, id, REFLECT_NONE, kind) != REFLECT_NONE;
}

const VerifyConstant *reflect_specialization(const Reflection *module, uint32_t id)
{
    uint32_t spec_id = reflect_decoration(module, id, REFLECT_NONE, SpvDecorationSpecId);
    for (size_t i = 0; spec_id != REFLECT_NONE && i < module->options->constant_count; i++)
        if (module->options->constants[i].id == spec_id)
            return &module->options->constants[i];
    return NULL;
}

uint32_t reflect_array_length(const Reflection *module, uint32_t type)
{
    uint32_t length = reflect_word(module, type, 3);
    const VerifyConstant *given = reflect_specialization(module, length);
    if (given)
        return (uint32_t)given->bits;
    SpvOp op = reflect_op(module, length);
    return op == SpvOpConstant || op == SpvOpSpecConstant ? reflect_word(module, length, 3) : 0;
}

RawInst reflect_execution_mode(const Reflection *module, SpvExecutionMode mode)
{
    FOR_RAW_INSTS (at, module->raw) {
        if (at.op == SpvOpExecutionMode && at.length >= 3 &&
            raw_word(at, 1) == module->entry_function && raw_word(at, 2) == mode)
            return at;
    }
    return (RawInst){0};
}
