/*
 * Sends one edge of an OpBranchConditional to the other's target. The block that loses the edge
 * stays, and its phis are repaired. Where equal targets are forbidden, the branch becomes an
 * unconditional one at once.
 */
#include "reduce/branches.h"

static void find(Search *search)
{
    if (branches_may_coincide(search->m))
        branches_find_edges(search);
    else
        branches_find_arms(search);
}

static bool apply(Module *m, Opportunity opportunity)
{
    Id label = opportunity.subject;
    if (!branches_two_ways(m, label))
        return false;
    Id kept = branches_other_target(m, label, opportunity.detail);
    if (!branches_may_coincide(m))
        return branches_go_straight(m, label, kept);
    m->insts[terminator_of(m, label)].args[opportunity.detail] = kept;
    branches_mark(m, label);
    return true;
}

/* A block that nothing leads to is in no loop, and only a loop's own blocks may continue it. */
static void end_stray_continues(Module *m, Function *function)
{
    cfg_spoil(function);
    const Cfg *cfg = cfg_of(m, function);
    for (uint32_t b = cfg->structured_count; b < cfg->count; b++) {
        const Block *block = &cfg->blocks[b];
        for (uint32_t s = 0; s < block->succ_count; s++) {
            if (!cfg->blocks[block->succs[s]].is_continue_target)
                continue;
            if (merge_of(m, block->label))
                inst_remove(m, merge_of(m, block->label));
            inst_rewrite(m, terminator_of(m, block->label), SpvOpUnreachable, NO_ARGS);
        }
    }
}

static void finish(const Search *search)
{
    if (!branches_may_coincide(search->m)) {
        branches_prune(search);
        return;
    }
    FOR_FUNCTIONS (function, search->m)
        if (search->m->scratch[function->id])
            end_stray_continues(search->m, function);
}

const Finder finder_simple_conditional_branch = {
    .name = "conditional-branch-to-simple-conditional-branch",
    .summary = "give both edges of a conditional branch one target",
    .flags = FINDER_SIMPLIFIES,
    .find = find,
    .apply = apply,
    .finish = finish,
};
