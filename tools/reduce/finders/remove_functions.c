/* Removes a function that is no entry point. Its calls go with it. */
#include "tools/reduce/common/finder.h"

static void find(Search *search)
{
    const Module *m = search->m;
    FOR_RING (id, m, SECTION_ENTRIES)
        if (op_of(m, id) == SpvOpEntryPoint)
            m->scratch[operand(m, id, 1)] = true;
    FOR_FUNCTIONS (function, m)
        if (!m->scratch[function->id])
            search_add(search, function->id, 0);
}

static bool apply(Module *m, Opportunity opportunity)
{
    ring_remove_whole(m, opportunity.subject);
    return true;
}

const Finder finder_remove_functions = {
    .name = "remove-functions",
    .summary = "remove a function and its calls",
    .flags = FINDER_GLOBAL | FINDER_SIMPLIFIES,
    .find = find,
    .apply = apply,
};
