/* The finders that remove instructions from blocks. What used one gets a zero, or goes too. */
#include "tools/reduce/common/uses.h"

/* Image writes, atomics, barriers and the like count as stores. */
static bool is_store(Module *m, Id id)
{
    return op_of(m, id) == SpvOpStore ||
           (info_of(m, id)->kind == KIND_OPAQUE && op_of(m, id) != SpvOpFunctionCall);
}

const Finder finder_remove_stores = {
    .name = "remove-stores",
    .summary = "remove a store or other effect, and what only it used",
    .flags = FINDER_SIMPLIFIES,
    .takes_instruction = is_store,
    .apply = uses_remove,
    .finish = uses_finish_removing,
};

static bool is_call(Module *m, Id id)
{
    return op_of(m, id) == SpvOpFunctionCall;
}

const Finder finder_remove_calls = {
    .name = "remove-calls",
    .summary = "remove a call, and what only it used",
    .flags = FINDER_SIMPLIFIES,
    .takes_instruction = is_call,
    .apply = uses_remove,
    .finish = uses_finish_removing,
};

static void visit_unused(Search *search, Id id)
{
    if (search->m->scratch[id] == 0 && uses_is_inert(search->m, id))
        search_add(search, id, 0);
}

static void find_unused(Search *search)
{
    Module *m = search->m;
    memcpy(m->scratch, uses_count(m), m->count * sizeof *m->scratch);
    search_instructions(search, visit_unused);
}

const Finder finder_remove_unused_instructions = {
    .name = "remove-unused-instructions",
    .summary = "remove a value that nothing uses, and what only it used",
    .flags = FINDER_SIMPLIFIES,
    .find = find_unused,
    .apply = uses_remove,
    .finish = uses_finish_removing,
};

static bool is_no_control_flow(Module *m, Id id)
{
    return info_of(m, id)->kind != KIND_TERMINATOR && id != merge_of(m, m->insts[id].owner);
}

const Finder finder_remove_instructions = {
    .name = "remove-instructions",
    .summary = "remove any instruction, and give its users a zero",
    .flags = FINDER_SIMPLIFIES,
    .takes_instruction = is_no_control_flow,
    .apply = search_remove_subject,
};
