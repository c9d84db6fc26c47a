#include "passes/by_value.h"

#include "passes/control_flow.h"
#include "passes/merge_return.h"
#include "passes/variables.h"

enum { MOST_PARTS = 48 };

static bool is_local_pointer(const Module *m, Id id)
{
    return type_storage(m, type_of(m, id)) == SpvStorageClassFunction;
}

/* An array may have to stay in memory, and would then really be copied. */
static bool is_small_value(const Module *m, Id type, uint32_t *parts)
{
    if (++*parts > MOST_PARTS || !variable_can_hold(m, type))
        return false;
    if (op_of(m, type) != SpvOpTypeStruct)
        return op_of(m, type) >= SpvOpTypeBool && op_of(m, type) <= SpvOpTypeMatrix;
    FOR_ID_ARGS (member, inst_at(m, type))
        if (!is_small_value(m, *member, parts))
            return false;
    return true;
}

static bool goes_by_value(const Module *m, Id function, Id parameter)
{
    uint32_t parts = 0;
    return !(m->insts[function].args[0] & SpvFunctionControlDontInlineMask) &&
           is_local_pointer(m, parameter) &&
           !has_trait(m, parameter, TRAITS_OWN & ~TRAIT_RELAXED) &&
           is_small_value(m, type_pointee(m, type_of(m, parameter)), &parts);
}

static void emit_copy(Module *m, Id before, Id to, Id from)
{
    Id value = inst_emit(m, before, SpvOpLoad, type_pointee(m, type_of(m, from)), ARGS(from));
    inst_emit(m, before, SpvOpStore, 0, ARGS(to, value));
}

bool arguments_may_alias(Module *m, Id call)
{
    for (uint32_t i = 1; i < m->insts[call].count; i++) {
        Id argument = operand(m, call, i);
        if (!is_local_pointer(m, argument))
            continue;
        if (m->scratch[argument] == call ||
            (op_of(m, argument) != SpvOpVariable && op_of(m, argument) != SpvOpFunctionParameter))
            return true;
        m->scratch[argument] = call;
    }
    return false;
}

void pass_by_value(Module *m, Id call)
{
    Inst *inst = inst_at(m, call);
    uint32_t index = 0;
    FOR_RING (parameter, m, inst->args[0]) {
        if (++index >= inst->count || !goes_by_value(m, inst->args[0], parameter) ||
            type_of(m, inst->args[index]) != type_of(m, parameter))
            continue;
        Id argument = inst->args[index];
        Id copy = inst->args[index] =
            inst_create(m, SpvOpVariable, type_of(m, parameter), ARGS(SpvStorageClassFunction));
        variable_hoist(m, function_of(m, function_around(m, call)), copy);
        emit_copy(m, call, copy, argument);
        emit_copy(m, inst->next, argument, copy);
    }
}

static List find_returns(Module *m, Function *function)
{
    const Cfg *cfg = cfg_of(m, function);
    List returns = {0};
    for (uint32_t b = 0; b < cfg->count; b++)
        if (is_return(op_of(m, terminator_of(m, cfg->blocks[b].label))))
            list_push(m->temp, &returns, terminator_of(m, cfg->blocks[b].label));
    return returns;
}

bool receive_by_value(Module *m, Function *function)
{
    if (m->insts[function->id].args[0] & SpvFunctionControlDontInlineMask)
        return true;
    /* With one return, the last store comes right before the caller's load. */
    remove_unreachable_blocks(m, function);
    module_clear_scratch(m);
    if (!merge_returns(m, function))
        return false;
    List returns = find_returns(m, function);
    Id first = m->insts[entry_label(function)].next;
    while (op_of(m, first) == SpvOpVariable)
        first = m->insts[first].next;
    bool all = true;
    FOR_RING (id, m, function->id) {
        if (!goes_by_value(m, function->id, id)) {
            all &= !is_local_pointer(m, id);
            continue;
        }
        /* The old parameter becomes the variable, so that its users need no change. */
        Id parameter = inst_clone(m, id);
        ring_insert_before(m, id, parameter);
        inst_rewrite(m, id, SpvOpVariable, ARGS(SpvStorageClassFunction));
        variable_hoist(m, function, id);
        emit_copy(m, first, id, parameter);
        for (uint32_t i = 0; i < returns.count; i++)
            emit_copy(m, returns.items[i], parameter, id);
    }
    return all;
}
