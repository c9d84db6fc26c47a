/* eliminate-dead-code-aggressive: sweeps what liveness.c did not mark. May invalidate the CFG. */
#include "passes/control_flow.h"
#include "passes/liveness.h"

static void sweep_block(Module *m, Id label)
{
    FOR_RING (id, m, label)
        if (!is_live(m, id))
            inst_remove(m, id);
}

static bool sweep_function(Module *m, Function *function)
{
    const Cfg *cfg = function->cfg;
    bool skipped_construct = false;
    for (uint32_t b = 0; b < cfg->count;) {
        const Block *block = &cfg->blocks[b];
        bool is_dead_header = block->merge != NO_BLOCK && !is_live(m, merge_of(m, block->label));
        sweep_block(m, block->label);
        b++;
        if (!is_dead_header)
            continue;
        inst_emit(m, block->label, SpvOpBranch, 0, ARGS(cfg->blocks[block->merge].label));
        for (; b < block->merge; b++)
            ring_remove_whole(m, cfg->blocks[b].label);
        skipped_construct = true;
    }
    if (skipped_construct)
        cfg_invalidate(function);
    return skipped_construct;
}

static void sweep_globals(Module *m)
{
    FOR_RING (id, m, SECTION_PREAMBLE)
        if (op_of(m, id) == SpvOpExtInstImport && !is_live(m, id))
            inst_remove(m, id);
    FOR_RING (id, m, SECTION_DEBUG)
        if (op_of(m, id) == SpvOpString && !is_live(m, id) && !has_trait(m, id, TRAIT_PINNED))
            inst_remove(m, id);
    FOR_RING (id, m, SECTION_GLOBALS) {
        Id subject = op_of(m, id) == SpvOpTypeForwardPointer ? operand(m, id, 0) : id;
        if (!is_live(m, subject))
            inst_remove(m, id);
    }
    interface_drop_non_globals(m);
}

void eliminate_dead_code(Job *job)
{
    Module *m = job->m;
    FOR_FUNCTIONS (function, m)
        remove_unreachable_blocks(m, function);
    mark_live_module(m, job->for_driver);
    FOR_FUNCTIONS (function, m) {
        if (!is_live(m, function->id))
            ring_remove_whole(m, function->id);
        else if (sweep_function(m, function))
            job->changes |= CHANGE_CONSTRUCT_REMOVED;
    }
    sweep_globals(m);
}

void remove_dead_values(Module *m, Function *function)
{
    const Cfg *cfg = cfg_of(m, function);
    for (uint32_t b = 0; b < cfg->count; b++)
        FOR_RING (id, m, cfg->blocks[b].label)
            m->scratch[id] = 0;
    mark_live_values(m, function);
    for (uint32_t b = 0; b < cfg->count; b++)
        sweep_block(m, cfg->blocks[b].label);
}
