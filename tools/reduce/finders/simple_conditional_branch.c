/*
 * Sends one edge of an OpBranchConditional to the other's target. The block that loses the edge
 * stays, and its phis are repaired. Where equal targets are forbidden, the branch becomes an
 * unconditional one at once.
 */
#include "tools/reduce/common/branches.h"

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

static void finish(const Search *search)
{
    if (branches_may_coincide(search->m))
        branches_keep_strays(search);
    else
        branches_prune(search);
}

const Finder finder_simple_conditional_branch = {
    .name = "conditional-branch-to-simple-conditional-branch",
    .summary = "give both edges of a conditional branch one target",
    .flags = FINDER_SIMPLIFIES,
    .find = find,
    .apply = apply,
    .finish = finish,
};
