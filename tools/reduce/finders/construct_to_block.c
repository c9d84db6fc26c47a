/* Sends the header of an if, switch or loop straight to its merge block, and drops all between. */
#include "tools/reduce/common/branches.h"

static bool is_header(Module *m, Id label)
{
    return block_at(m, label)->merge != NO_BLOCK;
}

static bool apply(Module *m, Opportunity opportunity)
{
    Id merge = merge_of(m, opportunity.subject);
    if (!merge)
        return false;
    replace_by_branch(m, opportunity.subject, operand(m, merge, 0));
    branches_mark(m, opportunity.subject);
    return true;
}

const Finder finder_construct_to_block = {
    .name = "construct-to-block",
    .summary = "skip a whole if, switch or loop",
    .flags = FINDER_SIMPLIFIES,
    .takes_block = is_header,
    .apply = apply,
    .finish = branches_prune_and_join,
};
