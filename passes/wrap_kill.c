/*
 * wrap-opkill: a continue construct may not hold a kill, so a function with one cannot be inlined
 * there. In the functions that such a construct calls, the kill becomes a call of a function that
 * does nothing else. Keeps the CFG.
 */
#include "passes/call_graph.h"

/* Takes its type from an entry point, which has no parameters and no result either. */
static Id create_wrapper(Module *m, Id entry_point, SpvOp kill)
{
    Function *wrapper = function_create(m, operand(m, entry_point, 1));
    inst_emit(m, block_create(m, wrapper), kill, 0, NO_ARGS);
    return wrapper->id;
}

static List find_kills(Module *m, const CallGraph *graph)
{
    List kills = {0};
    bool *in_continue = ARENA_ZEROED(m->temp, bool, m->function_count);
    for (uint32_t i = graph->order.count; i-- > 0;) {
        uint32_t f = graph->order.items[i];
        const Cfg *cfg = cfg_of(m, &m->functions[f]);
        const List *calls = &graph->nodes[f].calls;
        for (uint32_t c = 0; c < calls->count; c++)
            in_continue[callee_of(m, calls->items[c])] |=
                in_continue[f] || cfg->blocks[block_of(m, calls->items[c])].in_continue;
        for (uint32_t b = 0; in_continue[f] && b < cfg->count; b++) {
            Id last = terminator_of(m, cfg->blocks[b].label);
            bool is_wrapper = b == 0 && m->insts[last].prev == cfg->blocks[b].label;
            if (!is_wrapper &&
                (op_of(m, last) == SpvOpKill || op_of(m, last) == SpvOpTerminateInvocation))
                list_push(m->temp, &kills, last);
        }
    }
    return kills;
}

void wrap_kills(Job *job)
{
    Module *m = job->m;
    if (!module_may_have(m, SpvOpKill) && !module_may_have(m, SpvOpTerminateInvocation))
        return;
    CallGraph graph = call_graph_build(m);
    List kills = find_kills(m, &graph);
    Id wrappers[2] = {0};
    for (uint32_t i = 0; i < kills.count; i++) {
        Id kill = kills.items[i];
        Id *wrapper = &wrappers[op_of(m, kill) == SpvOpKill];
        if (!*wrapper)
            *wrapper = create_wrapper(m, m->functions[graph.roots.items[0]].id, op_of(m, kill));
        inst_emit(m, kill, SpvOpFunctionCall, type_of(m, *wrapper), ARGS(*wrapper));
        Id type = type_of(m, function_around(m, kill));
        if (op_of(m, type) == SpvOpTypeVoid)
            inst_rewrite(m, kill, SpvOpReturn, NO_ARGS);
        else
            inst_rewrite(m, kill, SpvOpReturnValue, ARGS(intern_undef(m, type)));
    }
}
