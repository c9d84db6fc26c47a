/* Turns a conditional branch whose targets are equal into an OpBranch. */
#include "tools/reduce/common/branches.h"

/* A selection merge may not come before an OpBranch, so remove_selection.c has those. */
static bool is_simple(Module *m, Id label)
{
    return op_of(m, terminator_of(m, label)) == SpvOpBranchConditional &&
           !branches_two_ways(m, label) && op_of(m, merge_of(m, label)) != SpvOpSelectionMerge;
}

static bool apply(Module *m, Opportunity opportunity)
{
    if (!is_simple(m, opportunity.subject))
        return false;
    Id branch = terminator_of(m, opportunity.subject);
    inst_rewrite(m, branch, SpvOpBranch, ARGS(operand(m, branch, TRUE_EDGE)));
    return true;
}

const Finder finder_unconditional_branch = {
    .name = "simple-conditional-branch-to-branch",
    .summary = "make a conditional branch with equal targets unconditional",
    .flags = FINDER_SIMPLIFIES,
    .takes_block = is_simple,
    .apply = apply,
};
