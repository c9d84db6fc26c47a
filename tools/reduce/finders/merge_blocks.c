/* Joins a block to its only predecessor. */
#include "tools/reduce/common/branches.h"

static bool can_join(Module *m, Id label)
{
    return block_to_join(m, cfg_around(m, label), m->position[label]) != 0;
}

static bool apply(Module *m, Opportunity opportunity)
{
    Id label = opportunity.subject;
    Id into = block_to_join(m, cfg_around(m, label), m->position[label]);
    if (into)
        join_block(m, into, label);
    return into != 0;
}

const Finder finder_merge_blocks = {
    .name = "merge-blocks",
    .summary = "join a block to its only predecessor",
    .flags = FINDER_SIMPLIFIES,
    .takes_block = can_join,
    .apply = apply,
};
