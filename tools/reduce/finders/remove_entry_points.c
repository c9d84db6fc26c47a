/* Removes an entry point with its execution modes. Its function stays, as an ordinary one. */
#include "tools/reduce/common/finder.h"

/* Those of one function, or all for 0. */
static uint32_t count_entry_points(const Module *m, Id function)
{
    uint32_t count = 0;
    FOR_RING (id, m, SECTION_ENTRIES)
        count += op_of(m, id) == SpvOpEntryPoint && (!function || operand(m, id, 1) == function);
    return count;
}

static void find(Search *search)
{
    const Module *m = search->m;
    if (count_entry_points(m, 0) == 1)
        return;
    FOR_RING (id, m, SECTION_ENTRIES)
        if (op_of(m, id) == SpvOpEntryPoint)
            search_add(search, id, 0);
}

static bool apply(Module *m, Opportunity opportunity)
{
    if (count_entry_points(m, 0) == 1)
        return false;
    Id function = operand(m, opportunity.subject, 1);
    inst_remove(m, opportunity.subject);
    if (count_entry_points(m, function) > 0)
        return true;
    FOR_RING (id, m, SECTION_ENTRIES)
        if (op_of(m, id) != SpvOpEntryPoint && operand(m, id, 0) == function)
            inst_remove(m, id);
    return true;
}

const Finder finder_remove_entry_points = {
    .name = "remove-entry-points",
    .summary = "remove an entry point, unless it is the last",
    .flags = FINDER_GLOBAL,
    .find = find,
    .apply = apply,
};
