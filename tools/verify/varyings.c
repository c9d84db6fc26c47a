/* Flattens interface variables into locations. */
#include "tools/verify/varyings.h"

enum { MAX_VARYINGS = 512 };

static void add_slot(const Reflection *module, Varying *varying, uint32_t type)
{
    bool is_vector = reflect_op(module, type) == SpvOpTypeVector;
    uint32_t scalar_type = is_vector ? reflect_word(module, type, 2) : type;
    uint32_t components = is_vector ? reflect_word(module, type, 3) : 1;
    bool is_builtin = varying->builtin != REFLECT_NONE;
    if (!is_builtin && reflect_word(module, scalar_type, 2) != 32)
        FAIL(module->arena, "only 32-bit stage inputs and outputs can be run");
    if (varying->slot_count == VARYING_MAX_SLOTS || components > 4)
        FAIL(module->arena, "stage variable %%%u is too large", varying->variable);
    varying->slots[varying->slot_count++] = (VaryingSlot){scalar_type, components};
    varying->size += components * (uint32_t)sizeof(uint32_t);
}

/* Every type adds a slot or fails, so the limit on slots also bounds the work. */
static void add_slots(const Reflection *module, Varying *varying, uint32_t type, uint32_t depth)
{
    SpvOp op = reflect_op(module, type);
    uint32_t count = 0;
    switch (op) {
    case SpvOpTypeMatrix:
        count = reflect_word(module, type, 3);
        break;
    case SpvOpTypeArray:
        count = reflect_array_length(module, type);
        break;
    case SpvOpTypeStruct:
        count = reflect_member_count(module, type);
        break;
    default:
        add_slot(module, varying, type);
        return;
    }
    if (count == 0 || depth > REFLECT_MAX_DEPTH)
        FAIL(module->arena, "stage variable %%%u has no known size", varying->variable);
    for (uint32_t i = 0; i < count; i++)
        add_slots(module, varying, reflect_word(module, type, op == SpvOpTypeStruct ? 2 + i : 2),
                  depth + 1);
}

/* `location` is where the varying lies unless it says otherwise, and moves on past it. */
static void add(const Reflection *module, Varyings *list, Varying varying, uint32_t type,
                uint32_t *location)
{
    uint32_t target = varying.block ? varying.block : varying.variable;
    uint32_t own = reflect_decoration(module, target, varying.member, SpvDecorationLocation);
    uint32_t component = reflect_decoration(module, target, varying.member, SpvDecorationComponent);
    uint32_t used = reflect_id(module, varying.variable)->used_members;
    varying.builtin = reflect_decoration(module, target, varying.member, SpvDecorationBuiltIn);
    varying.location = own == REFLECT_NONE ? *location : own;
    varying.component = component < 4 ? component : 0;
    varying.used = varying.member < 32 ? used >> varying.member & 1 : used != 0;
    add_slots(module, &varying, type, 0);
    if (varying.builtin == REFLECT_NONE) {
        if (varying.location > VARYING_MAX_SLOTS - varying.slot_count)
            FAIL(module->arena, "stage variable %%%u has no usable location", varying.variable);
        *location = varying.location + varying.slot_count;
    }
    if (list->end == list->begin + MAX_VARYINGS)
        FAIL(module->arena, "too many stage variables");
    *list->end++ = varying;
}

static void add_variable(const Reflection *module, Varyings *list, uint32_t variable)
{
    uint32_t type = reflect_variable_type(module, variable);
    uint32_t location = reflect_decoration(module, variable, REFLECT_NONE, SpvDecorationLocation);
    if (!reflect_decorated(module, type, SpvDecorationBlock)) {
        add(module, list, (Varying){.variable = variable, .member = REFLECT_NONE}, type, &location);
        return;
    }
    for (uint32_t i = 0; i < reflect_member_count(module, type); i++)
        add(module, list, (Varying){.variable = variable, .block = type, .member = i},
            reflect_word(module, type, 2 + i), &location);
}

Varyings varyings_list(const Reflection *module, SpvStorageClass storage)
{
    Varyings list;
    list.begin = list.end = ARENA_ARRAY(module->arena, Varying, MAX_VARYINGS);
    for (uint32_t i = 0; i < module->interface_count; i++) {
        uint32_t variable = module->interface[i];
        if (reflect_op(module, variable) == SpvOpVariable &&
            reflect_word(module, variable, 3) == storage)
            add_variable(module, &list, variable);
    }
    return list;
}
