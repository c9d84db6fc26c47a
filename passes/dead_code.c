/* eliminate-dead-code-aggressive: sweeps what liveness.c did not mark. May invalidate the CFG. */
#include "passes/control_flow.h"
#include "passes/liveness.h"

static void remove_dead(Module *m, List candidates)
{
    for (uint32_t i = 0; i < candidates.count; i++) {
        Id id = candidates.items[i];
        Id subject = op_of(m, id) == SpvOpTypeForwardPointer ? operand(m, id, 0) : id;
        if (!is_live(m, subject))
            inst_remove(m, id);
    }
}

static bool skip_dead_constructs(Module *m, Function *function)
{
    const Cfg *cfg = function->cfg;
    bool skipped = false;
    for (uint32_t b = 0; b < cfg->count;) {
        const Block *block = &cfg->blocks[b++];
        if (block->merge == NO_BLOCK || is_live(m, merge_of(m, block->label)))
            continue;
        inst_emit(m, block->label, SpvOpBranch, 0, ARGS(cfg->blocks[block->merge].label));
        for (; b < block->merge; b++) {
            if (has_debug_info(m))
                debug_bypass_block(m, cfg->blocks[b].label, cfg->blocks[block->merge].label);
            ring_remove_whole(m, cfg->blocks[b].label);
        }
        skipped = true;
    }
    if (skipped)
        cfg_invalidate(function);
    return skipped;
}

static void remove_unused(Module *m, Id section, SpvOp op)
{
    if (module_may_have(m, op))
        FOR_RING (id, m, section)
            if (op_of(m, id) == op && !is_live(m, id) && !has_trait(m, id, TRAIT_PINNED))
                inst_remove(m, id);
}

void eliminate_dead_code(Job *job)
{
    Module *m = job->m;
    FOR_FUNCTIONS (function, m)
        remove_unreachable_blocks(m, function);
    List candidates = mark_live_module(m, job->for_driver);
    FOR_FUNCTIONS (function, m) {
        if (!is_live(m, function->id))
            ring_remove_whole(m, function->id);
        else if (skip_dead_constructs(m, function))
            job->changes |= CHANGE_CONSTRUCT_REMOVED;
    }
    remove_dead(m, candidates);
    remove_unused(m, SECTION_PREAMBLE, SpvOpExtInstImport);
    remove_unused(m, SECTION_DEBUG, SpvOpString);
    interface_drop_non_globals(m);
}

void remove_dead_values(Module *m, Function *function)
{
    const Cfg *cfg = cfg_of(m, function);
    for (uint32_t b = 0; b < cfg->count; b++)
        FOR_RING (id, m, cfg->blocks[b].label)
            m->scratch[id] = 0;
    ArenaMark mark = m->temp->top;
    remove_dead(m, mark_live_values(m, function));
    arena_release(m->temp, mark);
}
