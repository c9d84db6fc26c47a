/* Finds what is left of HLSL's liberties, and tells the shader's author. */
#include <stdio.h>

#include "passes/hlsl/hlsl.h"

#define LEGAL ((Illegality){0})

enum { MOST_STEPS_BACK = 32 };

typedef struct Judge {
    Module *m;
    bool buffer_pointers_vary; /* by the module's capabilities */
    bool shared_pointers_vary;
    uint32_t interlocks; /* met in the function so far */
} Judge;

static bool may_vary(const Judge *judge, Id type)
{
    SpvStorageClass storage = type_storage(judge->m, type);
    return (storage == SpvStorageClassStorageBuffer && judge->buffer_pointers_vary) ||
           (storage == SpvStorageClassWorkgroup && judge->shared_pointers_vary);
}

/* Whether a value of this type may be neither chosen nor stored. */
static bool is_fixed(const Judge *judge, Id type)
{
    const Module *m = judge->m;
    if (type_is_aggregate(m, type) && judge->buffer_pointers_vary)
        return has_trait(m, type, TRAIT_HANDLE);
    return has_trait(m, type, TRAITS_RESOURCE) && !may_vary(judge, type);
}

/* A variable that a resource may come from, or 0. */
static Id variable_behind(const Module *m, Id value)
{
    for (int step = 0; step < MOST_STEPS_BACK && is_in_block(m, value); step++) {
        if (!m->insts[value].id_end || (m->insts[value].holes & 1) ||
            op_of(m, value) == SpvOpVariable)
            break;
        value = operand(m, value, op_of(m, value) == SpvOpSelect);
    }
    return op_of(m, value) == SpvOpVariable ? value : 0;
}

static Illegality describe_choice(const Module *m, Id choice)
{
    Illegality found = {.what = "a resource is chosen at run time"};
    bool is_select = op_of(m, choice) == SpvOpSelect;
    for (uint32_t i = is_select; i < m->insts[choice].count; i += is_select ? 1 : 2) {
        Id variable = variable_behind(m, operand(m, choice, i));
        if (variable && variable != found.about[0])
            found.about[found.about[0] != 0] = variable;
    }
    return found;
}

bool is_plain_argument(const Module *m, Id argument, Id parameter)
{
    if (type_of(m, argument) != type_of(m, parameter))
        return false;
    if (!has_trait(m, type_of(m, argument), TRAIT_LOGICAL_POINTER) ||
        storage_of(m, argument) == SpvStorageClassUniformConstant)
        return true;
    return (is_local_pointer(m, argument) || storage_of(m, argument) == SpvStorageClassWorkgroup) &&
           (is_variable(m, argument) || op_of(m, argument) == SpvOpFunctionParameter);
}

static Illegality judge_call(const Judge *judge, Id call)
{
    const Module *m = judge->m;
    Id callee = operand(m, call, 0);
    bool fits = !is_fixed(judge, type_of(m, call));
    uint32_t index = 1;
    FOR_RING (parameter, m, callee) {
        Id argument = operand(m, call, index++);
        Id type = type_of(m, parameter);
        fits &= is_plain_argument(m, argument, parameter) ||
                (type == type_of(m, argument) && may_vary(judge, type));
        fits &= !type_is_aggregate(m, type) || !is_fixed(judge, type);
    }
    return fits ? LEGAL
                : (Illegality){"a function that passes a resource or pointer cannot be inlined",
                               {callee}};
}

static bool is_misplaced_interlock(Judge *judge, Id id)
{
    const Module *m = judge->m;
    const Block *block = &cfg_around(m, m->insts[id].owner)->blocks[block_of(m, id)];
    return ++judge->interlocks > 2 || block->parent != NO_BLOCK || is_loop_header(block);
}

static Illegality judge_operands(Judge *judge, Id id)
{
    const Module *m = judge->m;
    SpvOp op = op_of(m, id);
    FOR_ID_ARGS (arg, inst_at(m, id)) {
        Id used = resolve(m, *arg);
        if ((op_of(m, used) == SpvOpUndef || is_constant(m, used)) &&
            is_fixed(judge, type_of(m, used)))
            return (Illegality){.what = "a resource is used that was never assigned"};
    }
    if (is_interpolation(m, id) &&
        storage_of(m, operand(m, id, INTERPOLANT)) != SpvStorageClassInput)
        return (Illegality){.what = "a value is interpolated that is not an input"};
    if (has_forbidden_offset(m, id))
        return (Illegality){"the offset of a texture access is not a constant",
                            {variable_behind(m, id)}};
    if (is_interlock(op) && is_misplaced_interlock(judge, id))
        return (Illegality){.what = "its critical sections cannot be joined"};
    if (op == SpvOpImageTexelPointer && !type_is_pointer(m, type_of(m, operand(m, id, 0))))
        return (Illegality){.what = "the image of an atomic operation is not known"};
    if (op == SpvOpStore && is_fixed(judge, type_of(m, operand(m, id, 1))))
        return (Illegality){"a resource is stored", {variable_behind(m, id)}};
    return op == SpvOpFunctionCall ? judge_call(judge, id) : LEGAL;
}

static Illegality judge_variable(const Judge *judge, Id id)
{
    const Module *m = judge->m;
    if (!is_descriptor_pointer(m, id) && is_fixed(judge, pointee_of(m, id)))
        return (Illegality){"a variable holds a resource that is only known at run time", {id}};
    return (Illegality){descriptor_fault(m, id), {id}};
}

static Illegality judge_instruction(Judge *judge, Id id)
{
    const Module *m = judge->m;
    SpvOp op = op_of(m, id);
    if (op == SpvOpVariable)
        return judge_variable(judge, id);
    if (!is_fixed(judge, type_of(m, id)))
        return judge_operands(judge, id);
    if (op == SpvOpPhi || op == SpvOpSelect)
        return describe_choice(m, id);
    if (is_any_array(m, type_of(m, id)) || type_is_aggregate(m, type_of(m, id)))
        return (Illegality){"a struct or array of resources is used as a whole",
                            {variable_behind(m, id)}};
    return judge_operands(judge, id);
}

static Judge judge_create(Module *m)
{
    Judge judge = {.m = m};
    FOR_RING (id, m, SECTION_PREAMBLE) {
        uint32_t capability = op_of(m, id) == SpvOpCapability ? m->insts[id].args[0] : 0;
        judge.shared_pointers_vary |= capability == SpvCapabilityVariablePointers;
        judge.buffer_pointers_vary |= capability == SpvCapabilityVariablePointers ||
                                      capability == SpvCapabilityVariablePointersStorageBuffer;
    }
    return judge;
}

/* A call that stays is the cause of much else, so it is the one to name. */
static Illegality judge_function(Judge *judge, Function *function)
{
    Illegality first = LEGAL;
    judge->interlocks = 0;
    FOR_CODE (id, judge->m, function) {
        Illegality found = judge_instruction(judge, id);
        if (found.what && (!first.what || op_of(judge->m, id) == SpvOpFunctionCall))
            first = found;
    }
    return first;
}

Illegality find_illegality(Module *m)
{
    Judge judge = judge_create(m);
    Illegality found = LEGAL;
    FOR_RING (id, m, SECTION_GLOBALS)
        if (!found.what && op_of(m, id) == SpvOpVariable)
            found = judge_variable(&judge, id);
    FOR_FUNCTIONS (function, m)
        if (!found.what)
            found = judge_function(&judge, function);
    return found;
}

/* NULL if it has none. */
static const char *name_of(const Module *m, Id id)
{
    FOR_RING (name, m, SECTION_DEBUG)
        if (id && op_of(m, name) == SpvOpName && m->insts[name].args[0] == id)
            return inst_string(inst_at(m, name), 1);
    return NULL;
}

void refuse_illegality(const Module *m, Illegality illegality)
{
    const char *first = name_of(m, illegality.about[0]);
    const char *second = name_of(m, illegality.about[1]);
    char names[80] = "";
    if (first && second)
        snprintf(names, sizeof names, " ('%.32s' or '%.32s')", first, second);
    else if (first)
        snprintf(names, sizeof names, " ('%.48s')", first);
    failure_raise(m->arena->failure, REASON_INVALID, "cannot be legalized: %s%s", illegality.what,
                  names);
}
