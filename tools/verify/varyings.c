/* Flattens interface variables into locations. */
#include "tools/verify/varyings.h"

#include "tools/verify/reason.h"

typedef struct Walk {
    const Reflection *module;
    VaryingVisitor *visitor;
    void *context;
    char *reason;
} Walk;

static bool add_slot(const Walk *walk, Varying *varying, uint32_t scalar_type, uint32_t components)
{
    bool is_builtin = varying->builtin != REFLECT_NONE;
    if (!is_builtin && reflect_word(walk->module, scalar_type, 2) != 32)
        return FAIL(walk->reason, "only 32-bit stage inputs and outputs can be run");
    if (varying->slot_count == VARYING_MAX_SLOTS || components > 4)
        return FAIL(walk->reason, "stage variable %%%u is too large", varying->variable);
    varying->slots[varying->slot_count++] = (VaryingSlot){scalar_type, components};
    varying->size += components * (uint32_t)sizeof(uint32_t);
    return true;
}

/* Every type adds a slot or fails, so the limit on slots also bounds the work. */
static bool add_slots(const Walk *walk, Varying *varying, uint32_t type, uint32_t depth)
{
    const Reflection *module = walk->module;
    SpvOp op = reflect_op(module, type);
    uint32_t count = 0;
    if (op == SpvOpTypeVector)
        return add_slot(walk, varying, reflect_word(module, type, 2),
                        reflect_word(module, type, 3));
    if (op == SpvOpTypeMatrix)
        count = reflect_word(module, type, 3);
    else if (op == SpvOpTypeArray)
        count = reflect_array_length(module, type);
    else if (op == SpvOpTypeStruct)
        count = reflect_member_count(module, type);
    else
        return add_slot(walk, varying, type, 1);
    if (count == 0 || depth > REFLECT_MAX_DEPTH)
        return FAIL(walk->reason, "stage variable %%%u has no known size", varying->variable);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t element = reflect_word(module, type, op == SpvOpTypeStruct ? 2 + i : 2);
        if (!add_slots(walk, varying, element, depth + 1))
            return false;
    }
    return true;
}

/* `location` is where the varying lies unless it says otherwise, and moves on past it. */
static bool visit(const Walk *walk, Varying varying, uint32_t type, uint32_t *location)
{
    const Reflection *module = walk->module;
    uint32_t target = varying.block ? varying.block : varying.variable;
    uint32_t own = reflect_decoration(module, target, varying.member, SpvDecorationLocation);
    uint32_t component = reflect_decoration(module, target, varying.member, SpvDecorationComponent);
    uint32_t used = reflect_id(module, varying.variable)->used_members;
    varying.builtin = reflect_decoration(module, target, varying.member, SpvDecorationBuiltIn);
    varying.location = own == REFLECT_NONE ? *location : own;
    varying.component = component < 4 ? component : 0;
    varying.used = varying.member < 32 ? used >> varying.member & 1 : used != 0;
    if (!add_slots(walk, &varying, type, 0))
        return false;
    if (varying.builtin == REFLECT_NONE) {
        if (varying.location > VARYING_MAX_SLOTS - varying.slot_count)
            return FAIL(walk->reason, "stage variable %%%u has no usable location",
                        varying.variable);
        *location = varying.location + varying.slot_count;
    }
    return walk->visitor(walk->context, &varying);
}

static bool visit_variable(const Walk *walk, uint32_t variable)
{
    const Reflection *module = walk->module;
    uint32_t type = reflect_variable_type(module, variable);
    uint32_t location = reflect_decoration(module, variable, REFLECT_NONE, SpvDecorationLocation);
    if (!reflect_decorated(module, type, SpvDecorationBlock))
        return visit(walk, (Varying){.variable = variable, .member = REFLECT_NONE}, type,
                     &location);
    for (uint32_t i = 0; i < reflect_member_count(module, type); i++)
        if (!visit(walk, (Varying){.variable = variable, .block = type, .member = i},
                   reflect_word(module, type, 2 + i), &location))
            return false;
    return true;
}

bool varyings_visit(const Reflection *module, SpvStorageClass storage, VaryingVisitor *visitor,
                    void *context, char *reason)
{
    Walk walk = {.module = module, .visitor = visitor, .context = context};
    walk.reason = reason;
    for (uint32_t i = 0; i < module->interface_count; i++) {
        uint32_t variable = module->interface[i];
        if (reflect_op(module, variable) == SpvOpVariable &&
            reflect_word(module, variable, 3) == storage && !visit_variable(&walk, variable))
            return false;
    }
    return true;
}
