/* Removes stores, image writes, atomics, barriers and the like, each with the code that fed it. */
#include "tools/reduce/common/uses.h"

static void visit(Search *search, Id id)
{
    const Module *m = search->m;
    if (op_of(m, id) == SpvOpStore ||
        (info_of(m, id)->kind == KIND_OPAQUE && op_of(m, id) != SpvOpFunctionCall))
        search_add(search, id, 0, 0);
}

static void find(Search *search)
{
    search_instructions(search, visit);
}

const Finder finder_remove_stores = {
    .name = "remove-stores",
    .summary = "remove a store or other effect, and what only it used",
    .flags = FINDER_SIMPLIFIES,
    .find = find,
    .apply = uses_remove,
    .finish = uses_finish_removing,
};
