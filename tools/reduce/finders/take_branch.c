/* Keeps one arm of a conditional branch, and clears away the other. It saves the four tests that
 * the finer finders would need to get there. */
#include "tools/reduce/common/branches.h"

static bool apply(Module *m, Opportunity opportunity)
{
    Id label = opportunity.subject;
    return branches_two_ways(m, label) &&
           branches_go_straight(m, label, branches_other_target(m, label, opportunity.detail));
}

const Finder finder_take_branch = {
    .name = "conditional-branch-to-one-arm",
    .summary = "keep one arm of a conditional branch, and join the blocks",
    .flags = FINDER_SIMPLIFIES,
    .find = branches_find_arms,
    .apply = apply,
    .finish = branches_prune_and_join,
};
