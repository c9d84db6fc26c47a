/* Joins a block to its only predecessor. */
#include "tools/reduce/common/branches.h"

static void visit(Search *search, const Cfg *cfg, uint32_t b)
{
    if (block_to_join(search->m, cfg, b))
        search_add(search, cfg->blocks[b].label, 0, 0);
}

static void find(Search *search)
{
    search_blocks(search, visit);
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
    .find = find,
    .apply = apply,
};
