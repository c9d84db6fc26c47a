/* merge-blocks: joins a block to its only predecessor, and bypasses empty arms. Invalidates the
 * CFG. */
#include "passes/control_flow.h"

static bool has_call(const Module *m, Id label)
{
    FOR_RING (id, m, label)
        if (op_of(m, id) == SpvOpFunctionCall)
            return true;
    return false;
}

/* Whether block `first` may become the continue target, in place of its successor `b`. */
static bool may_take_continue(const Module *m, const Cfg *cfg, uint32_t first, uint32_t b)
{
    const Block *target = &cfg->blocks[b];
    const Block *into = &cfg->blocks[first];
    /* Invocations come together again at a continue target, which subgroup operations can see. */
    if ((m->features & FEATURE_SUBGROUPS) || into->is_merge || into->is_continue_target)
        return false;
    /* Only a loop of one block may be its own continue target. */
    if (first == target->parent ? latch_of(cfg, first) != b
                                : into->parent != target->parent || is_loop_header(into))
        return false;
    /* Some drivers go wrong on a call in a continue construct. */
    return !has_call(m, into->label);
}

/* `first` is the block that the predecessor has meanwhile become a part of. */
static bool may_join(const Module *m, const Cfg *cfg, uint32_t first, uint32_t b)
{
    const Block *into = &cfg->blocks[first];
    const Block *block = &cfg->blocks[b];
    if (block->is_merge || op_of(m, terminator_of(m, into->label)) != SpvOpBranch)
        return false;
    if (is_loop_header(into)) {
        SpvOp last = op_of(m, terminator_of(m, block->label));
        if (block->merge != NO_BLOCK || (last != SpvOpBranch && last != SpvOpBranchConditional))
            return false;
    }
    return !block->is_continue_target || may_take_continue(m, cfg, first, b);
}

Id block_to_join(const Module *m, const Cfg *cfg, uint32_t b)
{
    const Block *block = &cfg->blocks[b];
    if (block->pred_count != 1 || !block->reachable || is_loop_header(block))
        return 0;
    Id into = resolve(m, cfg->blocks[block->preds[0]].label);
    return may_join(m, cfg, m->position[into], b) ? into : 0;
}

void join_block(Module *m, Id into, Id label)
{
    Id loop_merge = merge_of(m, into);
    if (loop_merge)
        ring_unlink(m, loop_merge);
    absorb_block(m, into, label);
    if (loop_merge)
        ring_insert_before(m, terminator_of(m, into), loop_merge);
}

/* An arm that only leads to the merge block can go, if the edges into that stay distinct. */
static bool bypass_empty_arm(Module *m, const Cfg *cfg, uint32_t header)
{
    const Block *block = &cfg->blocks[header];
    Id label = resolve(m, block->label);
    Id merge = cfg->blocks[block->merge].label;
    Targets targets = targets_of(inst_at(m, terminator_of(m, label)));
    Id arm = 0;
    for (uint32_t t = 0; t < targets.count; t++) {
        Id target = targets.labels[t];
        if (target == merge)
            return false;
        Id first = m->insts[target].next;
        const Block *candidate = &cfg->blocks[m->position[target]];
        if (op_of(m, first) == SpvOpBranch && operand(m, first, 0) == merge &&
            candidate->pred_count == 1 && candidate->parent == header)
            arm = target;
    }
    if (!arm || only_target(m, terminator_of(m, label)))
        return false;
    for (uint32_t t = 0; t < targets.count; t++)
        targets.labels[t] = targets.labels[t] == arm ? merge : targets.labels[t];
    if (has_debug_info(m))
        debug_bypass_block(m, arm, merge);
    ring_remove_whole(m, arm);
    m->forward[arm] = label;
    return true;
}

void merge_blocks(Job *job, Function *function)
{
    Module *m = job->m;
    remove_unreachable_blocks(m, function);
    const Cfg *cfg = cfg_of(m, function);
    bool changed = false;
    for (uint32_t b = 1; b < cfg->count; b++) {
        Id into = block_to_join(m, cfg, b);
        if (into) {
            join_block(m, into, cfg->blocks[b].label);
            changed = true;
        }
    }
    for (uint32_t b = 0; b < cfg->count; b++)
        if (cfg->blocks[b].merge != NO_BLOCK && !is_loop_header(&cfg->blocks[b]))
            changed |= bypass_empty_arm(m, cfg, b);
    if (changed)
        cfg_invalidate(function);
}
