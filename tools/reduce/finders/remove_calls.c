/* Removes calls, each with the code that fed it. A result becomes zero. */
#include "tools/reduce/common/uses.h"

static void visit(Search *search, Id id)
{
    if (op_of(search->m, id) == SpvOpFunctionCall)
        search_add(search, id, 0, 0);
}

static void find(Search *search)
{
    search_instructions(search, visit);
}

const Finder finder_remove_calls = {
    .name = "remove-calls",
    .summary = "remove a call, and what only it used",
    .flags = FINDER_SIMPLIFIES,
    .find = find,
    .apply = uses_remove,
    .finish = uses_finish_removing,
};
