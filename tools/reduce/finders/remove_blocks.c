/* Removes a block that no path leads to, with those of its kind that name it. */
#include "tools/reduce/common/branches.h"

/* An unreachable merge block or continue target of a live construct has to stay. */
static bool is_stray(Module *m, Id label)
{
    return m->position[label] >= cfg_around(m, label)->structured_count;
}

static bool apply(Module *m, Opportunity opportunity)
{
    branches_mark(m, opportunity.subject);
    ring_remove_whole(m, opportunity.subject);
    return true;
}

static bool names_removed_block(const Module *m, Id id)
{
    FOR_ID_ARGS (arg, inst_at(m, id))
        if (op_of(m, *arg) == SpvOpNop)
            return true;
    return false;
}

/* Backwards, since a block mostly names later ones. */
static bool remove_namers(Module *m, const Cfg *cfg)
{
    bool removed = false;
    for (uint32_t b = cfg->count; b-- > cfg->structured_count;) {
        Id label = cfg->blocks[b].label;
        if (is_present(m, label) && (names_removed_block(m, terminator_of(m, label)) ||
                                     names_removed_block(m, merge_of(m, label)))) {
            ring_remove_whole(m, label);
            removed = true;
        }
    }
    return removed;
}

static void finish(const Search *search)
{
    FOR_FUNCTIONS (function, search->m)
        while (remove_namers(search->m, function->cfg))
            continue;
    branches_keep_strays(search);
}

const Finder finder_remove_blocks = {
    .name = "remove-blocks",
    .summary = "remove an unreachable block",
    .flags = FINDER_SIMPLIFIES,
    .takes_block = is_stray,
    .apply = apply,
    .finish = finish,
};
