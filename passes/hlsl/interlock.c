/*
 * DXC puts a critical section around each access to a rasterizer-ordered view, but an invocation
 * must enter and leave exactly one. That one here reaches from before the first access to after the
 * last, outside all constructs. Invalidates the CFG.
 */
#include "passes/control_flow.h"
#include "passes/hlsl/hlsl.h"
#include "passes/merge_return.h"

/* Whether each invocation that is not discarded runs the block once. */
static bool runs_once(const Cfg *cfg, uint32_t b)
{
    return cfg->blocks[b].parent == NO_BLOCK && !is_loop_header(&cfg->blocks[b]);
}

static Id place_before_first(const Module *m, const Cfg *cfg, Id first)
{
    uint32_t b = block_of(m, first);
    if (runs_once(cfg, b))
        return first;
    while (!runs_once(cfg, b))
        b--;
    return block_end(m, cfg->blocks[b].label);
}

/* 0 if the function never gets past the construct. */
static Id place_after_last(const Module *m, const Cfg *cfg, Id last)
{
    uint32_t b = block_of(m, last);
    if (runs_once(cfg, b))
        return last;
    while (b < cfg->structured_count && !runs_once(cfg, b))
        b++;
    return b < cfg->structured_count ? after_phis(m, m->insts[cfg->blocks[b].label].next) : 0;
}

static List list_interlocks(Module *m, Function *function)
{
    List found = {0};
    FOR_CODE (id, m, function)
        if (is_interlock(op_of(m, id)))
            list_push(m->temp, &found, id);
    return found;
}

void join_critical_sections(Job *job, Function *function)
{
    Module *m = job->m;
    if (!module_may_have(m, SpvOpBeginInvocationInterlockEXT))
        return;
    remove_unreachable_blocks(m, function);
    if (!list_interlocks(m, function).count || !merge_returns(m, function))
        return;
    List old = list_interlocks(m, function);
    const Cfg *cfg = cfg_of(m, function);
    Id end = old.count ? place_after_last(m, cfg, old.items[old.count - 1]) : 0;
    if (!end)
        return;
    inst_emit(m, place_before_first(m, cfg, old.items[0]), SpvOpBeginInvocationInterlockEXT, 0,
              NO_ARGS);
    inst_emit(m, end, SpvOpEndInvocationInterlockEXT, 0, NO_ARGS);
    while (old.count)
        inst_remove(m, list_pop(&old));
}
