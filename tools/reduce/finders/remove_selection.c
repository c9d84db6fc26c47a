/* Removes the merge of a selection that has one target, or that only leaves the loop around it. */
#include "tools/reduce/common/branches.h"

static Id sole_target(const Module *m, Id label)
{
    return known_target(m, terminator_of(m, label), 0);
}

static bool leaves_loop(const Module *m, Id label, uint32_t edge)
{
    const Block *block = block_at(m, label);
    if (block->loop == NO_BLOCK)
        return false;
    const Block *loop = &cfg_around(m, label)->blocks[block->loop];
    uint32_t target = m->position[operand(m, terminator_of(m, label), edge)];
    return target == loop->merge || target == loop->continue_target;
}

static bool is_exit(const Module *m, Id label)
{
    return branches_two_ways(m, label) &&
           (leaves_loop(m, label, TRUE_EDGE) || leaves_loop(m, label, FALSE_EDGE)) &&
           has_plain_exits(m, cfg_around(m, label), m->position[label], block_at(m, label)->merge);
}

static bool is_needless(Module *m, Id label)
{
    if (op_of(m, merge_of(m, label)) != SpvOpSelectionMerge ||
        m->position[label] >= cfg_around(m, label)->structured_count)
        return false;
    Id target = sole_target(m, label);
    return target ? !branches_need_merge(m, label, target) : is_exit(m, label);
}

static bool apply(Module *m, Opportunity opportunity)
{
    Id label = opportunity.subject;
    if (!is_needless(m, label))
        return false;
    if (sole_target(m, label))
        return branches_go_straight(m, label, sole_target(m, label));
    inst_remove(m, merge_of(m, label));
    branches_mark(m, label);
    return true;
}

const Finder finder_remove_selection = {
    .name = "remove-selection",
    .summary = "remove a selection merge that nothing needs",
    .flags = FINDER_SIMPLIFIES,
    .takes_block = is_needless,
    .apply = apply,
    .finish = branches_prune,
};
