/* cfg-cleanup: removes unreachable blocks and their phi operands. Invalidates the CFG if it does.
 */
#include "passes/control_flow.h"

/* Where an unreachable block that a live header names must go on to, or NO_BLOCK for nowhere. */
static uint32_t stub_target(const Cfg *cfg, uint32_t b)
{
    const Block *block = &cfg->blocks[b];
    if (!block->in_continue)
        return NO_BLOCK;
    /* Every path through a continue construct has to reach the back edge. */
    const Block *parent = &cfg->blocks[block->parent];
    if (!is_loop_header(parent))
        return parent->merge;
    return b >= parent->continue_target ? block->parent : parent->continue_target;
}

static bool make_stub(Module *m, Id label, Id target)
{
    const Inst *first = inst_at(m, m->insts[label].next);
    if (target ? first->op == SpvOpBranch && first->args[0] == target
               : first->op == SpvOpUnreachable)
        return false;
    FOR_RING (id, m, label)
        inst_remove(m, id);
    inst_emit(m, label, target ? SpvOpBranch : SpvOpUnreachable, 0,
              target ? ARGS(target) : NO_ARGS);
    return true;
}

/* Gives the first block that changed, or NO_BLOCK. */
static uint32_t prune(Module *m, const Cfg *cfg)
{
    bool *named = ARENA_ZEROED(m->temp, bool, cfg->count);
    uint32_t first_changed = NO_BLOCK;
    for (uint32_t b = 0; b < cfg->count; b++) {
        const Block *block = &cfg->blocks[b];
        bool changed = false;
        if (block->reachable) {
            if (block->merge != NO_BLOCK)
                named[block->merge] = true;
            if (is_loop_header(block))
                named[block->continue_target] = true;
        } else if (named[b]) {
            uint32_t target = stub_target(cfg, b);
            changed =
                make_stub(m, block->label, target == NO_BLOCK ? 0 : cfg->blocks[target].label);
            if (has_debug_info(m))
                debug_events_take(m, block->label); /* a later pass may let it be reached */
        } else {
            ring_remove_whole(m, block->label);
            changed = true;
        }
        first_changed = changed && first_changed == NO_BLOCK ? b : first_changed;
    }
    return first_changed;
}

bool refit_phi(Module *m, const Cfg *cfg, uint32_t b, Id phi, Id *incoming, StandIn *stand_in)
{
    const Block *block = &cfg->blocks[b];
    for (uint32_t i = 0; i < block->pred_count; i++)
        incoming[block->preds[i]] = 0;
    for (uint32_t i = 0; i < m->insts[phi].count; i += 2) {
        Id parent = operand(m, phi, i + 1);
        if (op_of(m, parent) == SpvOpLabel)
            incoming[m->position[parent]] = operand(m, phi, i);
    }
    uint32_t *args = ARENA_ARRAY(m->temp, uint32_t, 2 * block->pred_count);
    for (uint32_t i = 0; i < block->pred_count; i++) {
        Id value = incoming[block->preds[i]];
        args[2 * i] = is_present(m, value) ? value : stand_in(m, type_of(m, phi));
        args[2 * i + 1] = cfg->blocks[block->preds[i]].label;
        if (!args[2 * i])
            return false;
    }
    inst_rewrite(m, phi, SpvOpPhi, (Args){args, 2 * block->pred_count});
    return true;
}

static bool already_fits(const Module *m, const Cfg *cfg, const Block *block, Id phi)
{
    const Inst *inst = inst_at(m, phi);
    if (inst->count != 2 * block->pred_count)
        return false;
    for (uint32_t i = 0; i < block->pred_count; i++)
        if (inst->args[2 * i + 1] != cfg->blocks[block->preds[i]].label ||
            !is_present(m, inst->args[2 * i]))
            return false;
    return true;
}

static void repair_phis(Module *m, const Cfg *cfg)
{
    Id *incoming = ARENA_ARRAY(m->temp, Id, cfg->count);
    for (uint32_t b = 0; b < cfg->count; b++)
        FOR_PHIS (phi, m, cfg->blocks[b].label)
            if (!already_fits(m, cfg, &cfg->blocks[b], phi))
                refit_phi(m, cfg, b, phi, incoming, intern_undef);
}

static bool prune_function(Module *m, Function *function)
{
    const Cfg *cfg = cfg_of(m, function);
    uint32_t first_changed = cfg->unreachable_count ? prune(m, cfg) : NO_BLOCK;
    if (first_changed == NO_BLOCK)
        return false;
    if (first_changed < cfg->structured_count)
        cfg_invalidate(function);
    else
        cfg_forget_strays(function);
    return true;
}

void remove_unreachable_blocks(Module *m, Function *function)
{
    if (prune_function(m, function))
        repair_phis(m, cfg_of(m, function));
}

void settle_edges(Module *m, Function *function)
{
    cfg_invalidate(function);
    prune_function(m, function);
    repair_phis(m, cfg_of(m, function));
}

void cfg_cleanup(Job *job, Function *function)
{
    remove_unreachable_blocks(job->m, function);
}
