/* Answers questions from the index of a module. */
#include "tools/verify/reflect.h"

const ReflectId *reflect_id(const Reflection *module, uint32_t id)
{
    return &module->ids[id < module->bound ? id : 0];
}

uint32_t reflect_word(const Reflection *module, uint32_t id, uint32_t index)
{
    uint32_t definition = reflect_id(module, id)->definition;
    return definition ? instruction_word(module->words + definition, index) : 0;
}

SpvOp reflect_op(const Reflection *module, uint32_t id)
{
    return (SpvOp)(reflect_word(module, id, 0) & SpvOpCodeMask);
}

uint32_t reflect_member_count(const Reflection *module, uint32_t type)
{
    if (reflect_op(module, type) != SpvOpTypeStruct)
        return 0;
    return (reflect_word(module, type, 0) >> SpvWordCountShift) - 2;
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

const uint32_t *reflect_execution_mode(const Reflection *module, SpvExecutionMode mode)
{
    for (EACH_INSTRUCTION(at, module)) {
        if (instruction_op(at) == SpvOpExecutionMode && instruction_length(at) >= 3 &&
            at[1] == module->entry_function && at[2] == mode)
            return at;
    }
    return NULL;
}
