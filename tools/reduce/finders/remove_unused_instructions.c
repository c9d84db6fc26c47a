/* Removes values that have no use and no effect, each with the code that fed it. */
#include "tools/reduce/common/uses.h"

static void visit(Search *search, Id id)
{
    if (search->m->scratch[id] == 0 && uses_is_inert(search->m, id))
        search_add(search, id, 0, 0);
}

static void find(Search *search)
{
    Module *m = search->m;
    memcpy(m->scratch, uses_count(m), m->count * sizeof *m->scratch);
    search_instructions(search, visit);
}

const Finder finder_remove_unused_instructions = {
    .name = "remove-unused-instructions",
    .summary = "remove a value that nothing uses, and what only it used",
    .flags = FINDER_SIMPLIFIES,
    .find = find,
    .apply = uses_remove,
    .finish = uses_finish_removing,
};
