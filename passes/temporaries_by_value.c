/*
 * temporaries-by-value: compilers pass an `in` argument as the address of a temporary that they
 * have just filled. The function gets the value instead, and stores it in a variable of its own, so
 * that both variables can become values while the call stays. Keeps the CFG.
 */
#include "passes/call_graph.h"
#include "passes/debug_stores.h"
#include "passes/key_table.h"
#include "passes/variables.h"

/* Whether the call finds the variable filled anew, and nothing sees what it leaves there. Users
 * come latest first. */
static bool is_temporary_of(const Module *m, const Users *users, Id variable, Id call)
{
    if (op_of(m, variable) != SpvOpVariable || is_global(m, variable) ||
        has_trait(m, variable, TRAITS_ALL & ~TRAIT_RELAXED))
        return false;
    uint32_t count = 0;
    FOR_USERS (user, m, users, variable) {
        bool fills = op_of(m, user) == SpvOpStore && is_simple_use(m, user, variable) &&
                     m->insts[user].owner == m->insts[call].owner;
        if (++count == 1 ? user != call : count > 2 || !fills)
            return false;
    }
    return count == 2;
}

static bool can_be_value(const Module *m, Id parameter)
{
    Id type = type_pointee(m, type_of(m, parameter));
    return variable_can_hold(m, type) && !type_is_pointer(m, type) &&
           !has_trait(m, type, TRAIT_HANDLE | TRAIT_POINTER_ARRAY) &&
           !has_trait(m, parameter, TRAITS_ALL & ~TRAIT_RELAXED);
}

static void find_kept_pointers(Module *m, Function *caller, const List *calls, bool *stays)
{
    Users users = {0};
    FOR_VARIABLES (variable, m, caller)
        users_track(m, variable);
    users_collect(m, &users, caller);
    for (uint32_t c = 0; c < calls->count; c++) {
        Id call = calls->items[c];
        uint32_t index = 1;
        FOR_RING (parameter, m, operand(m, call, 0))
            stays[parameter] |= !is_temporary_of(m, &users, operand(m, call, index++), call) ||
                                !can_be_value(m, parameter);
    }
}

static void pass_values(Module *m, Id call, const bool *stays)
{
    uint32_t *argument = m->insts[call].args + 1;
    FOR_RING (parameter, m, operand(m, call, 0)) {
        /* What the function stores will no longer reach the variable. */
        if (has_debug_info(m) && !stays[parameter])
            debug_assign(m, call, resolve(m, *argument), NO_ARGS, (DebugValue){0});
        if (!stays[parameter])
            *argument = inst_emit(m, call, SpvOpLoad, type_pointee(m, type_of(m, parameter)),
                                  ARGS(*argument));
        argument++;
    }
}

static void take_value(Module *m, Function *function, Id parameter)
{
    Id type = type_pointee(m, type_of(m, parameter));
    Id value = inst_create(m, SpvOpFunctionParameter, type, NO_ARGS);
    ring_link(m, function->id, parameter, value);
    Id variable =
        inst_create(m, SpvOpVariable, type_of(m, parameter), ARGS(SpvStorageClassFunction));
    variable_hoist(m, function, variable);
    decorations_copy(m, parameter, value, TRAIT_RELAXED);
    decorations_copy(m, parameter, variable, TRAIT_RELAXED);
    Id first = variable;
    while (is_variable(m, first))
        first = m->insts[first].next;
    inst_emit(m, first, SpvOpStore, 0, ARGS(variable, value));
    inst_replace(m, parameter, variable);
}

static void take_values(Module *m, Function *function, const bool *stays)
{
    List signature = {0};
    list_push(m->temp, &signature, type_of(m, function->id));
    FOR_RING (parameter, m, function->id) {
        Id type = type_of(m, parameter);
        list_push(m->temp, &signature, stays[parameter] ? type : type_pointee(m, type));
        if (!stays[parameter])
            take_value(m, function, parameter);
    }
    m->insts[function->id].args[1] = intern(m, SpvOpTypeFunction, 0, list_args(&signature));
}

void pass_temporaries_by_value(Job *job)
{
    Module *m = job->m;
    eliminate_dead_functions(job); /* their calls would have to change too */
    CallGraph graph = call_graph_build(m);
    bool *stays = ARENA_ZEROED(m->temp, bool, m->count);
    FOR_FUNCTIONS (function, m) {
        const CallNode *node = &graph.nodes[function - m->functions];
        FOR_RING (parameter, m, function->id)
            stays[parameter] |= node->is_root || node->sites == 1;
        if (node->calls.count)
            find_kept_pointers(m, function, &node->calls, stays);
    }
    for (uint32_t f = 0; f < m->function_count; f++)
        for (uint32_t c = 0; c < graph.nodes[f].calls.count; c++)
            pass_values(m, graph.nodes[f].calls.items[c], stays);
    intern_types(m, SpvOpTypeFunction);
    FOR_FUNCTIONS (function, m)
        take_values(m, function, stays);
}
