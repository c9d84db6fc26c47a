/*
 * Makes a loop run once. A selection cannot be left from a nested construct, so a break or continue
 * in there goes to the merge block of the construct that it is in. Where the body simply runs on
 * into the continue target, that stays.
 */
#include "tools/reduce/common/branches.h"

typedef struct Loop {
    const Cfg *cfg;
    uint32_t header;
    Id merge;
    Id continue_target;
} Loop;

static bool heads_loop(Module *m, Id label)
{
    return is_loop_header(block_at(m, label));
}

static Id new_target(const Module *m, const Loop *loop, uint32_t b, Id target)
{
    const Block *blocks = loop->cfg->blocks;
    uint32_t around = b == loop->header || merge_of(m, blocks[b].label) ? b : blocks[b].parent;
    if (around != loop->header)
        return blocks[blocks[around].merge].label;
    if (target != loop->continue_target || target == blocks[loop->header].label)
        return loop->merge;
    /* Without a merge of its own, a block may have only one way on inside the selection. */
    Targets targets = targets_of(inst_at(m, terminator_of(m, blocks[b].label)));
    for (uint32_t t = 0; t < targets.count; t++)
        if (targets.labels[t] != target && targets.labels[t] != loop->merge)
            return loop->merge;
    return target;
}

static void redirect_edges_to(Module *m, const Loop *loop, Id target)
{
    const Block *block = block_at(m, target);
    for (uint32_t i = 0; i < block->pred_count; i++) {
        uint32_t b = block->preds[i];
        if (b < loop->header || b >= m->position[loop->merge])
            continue;
        Id label = loop->cfg->blocks[b].label;
        Id instead = new_target(m, loop, b, target);
        Targets targets = targets_of(inst_at(m, terminator_of(m, label)));
        for (uint32_t t = 0; t < targets.count; t++)
            targets.labels[t] = targets.labels[t] == target ? instead : targets.labels[t];
        if (op_of(m, terminator_of(m, label)) == SpvOpBranchConditional && b != loop->header &&
            !branches_two_ways(m, label) && targets.labels[0] == instead)
            replace_by_branch(m, label, instead);
    }
}

static void make_selection(Module *m, Id header, Id merge)
{
    Id branch = terminator_of(m, header);
    Id body = known_target(m, branch, 0);
    if (body == merge) {
        replace_by_branch(m, header, merge);
        return;
    }
    inst_rewrite(m, merge_of(m, header), SpvOpSelectionMerge,
                 ARGS(merge, SpvSelectionControlMaskNone));
    if (body)
        inst_rewrite(m, branch, SpvOpBranchConditional, ARGS(constant_bool(m, true), body, merge));
}

static bool apply(Module *m, Opportunity opportunity)
{
    Id header = opportunity.subject;
    Id merge = merge_of(m, header);
    if (op_of(m, merge) != SpvOpLoopMerge)
        return false;
    Loop loop = {cfg_around(m, header), m->position[header], operand(m, merge, 0),
                 operand(m, merge, 1)};
    redirect_edges_to(m, &loop, loop.merge);
    redirect_edges_to(m, &loop, loop.continue_target);
    redirect_edges_to(m, &loop, header);
    make_selection(m, header, loop.merge);
    branches_mark(m, header);
    return true;
}

const Finder finder_loop_to_selection = {
    .name = "loop-to-selection",
    .summary = "make a loop an if, whose body runs once",
    .flags = FINDER_SIMPLIFIES,
    .takes_block = heads_loop,
    .apply = apply,
    .finish = branches_prune,
};
