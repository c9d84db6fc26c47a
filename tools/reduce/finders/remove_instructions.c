/* Removes any instruction, used or not. What used it gets a zero, or goes too. */
#include "tools/reduce/common/search.h"

static void visit(Search *search, Id id)
{
    const Module *m = search->m;
    if (info_of(m, id)->kind != KIND_TERMINATOR && id != merge_of(m, m->insts[id].owner))
        search_add(search, id, 0, 0);
}

static void find(Search *search)
{
    search_instructions(search, visit);
}

const Finder finder_remove_instructions = {
    .name = "remove-instructions",
    .summary = "remove any instruction, and give its users a zero",
    .flags = FINDER_SIMPLIFIES,
    .find = find,
    .apply = search_remove_subject,
};
