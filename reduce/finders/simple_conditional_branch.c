/*
 * Sends one edge of an OpBranchConditional to the other's target. The block that loses the edge
 * stays, and its phis are repaired. Where equal targets are forbidden, the branch becomes an
 * unconditional one at once.
 */
#include "reduce/branches.h"

static bool apply(Module *m, Opportunity opportunity)
{
    Id label = opportunity.subject;
    if (!branches_two_ways(m, label))
        return false;
    uint32_t *args = m->insts[terminator_of(m, label)].args;
    Id kept = args[TRUE_EDGE + FALSE_EDGE - opportunity.detail];
    if (!branches_may_coincide(m))
        return branches_go_straight(m, label, kept);
    args[opportunity.detail] = kept;
    return true;
}

const Finder finder_simple_conditional_branch = {
    .name = "conditional-branch-to-simple-conditional-branch",
    .summary = "give both edges of a conditional branch one target",
    .flags = FINDER_SIMPLIFIES,
    .find = branches_find_edges,
    .apply = apply,
    .finish = branches_prune,
};
