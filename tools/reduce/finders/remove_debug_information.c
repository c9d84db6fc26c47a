/* Removes names, source text, lines and non-semantic debug instructions, then what they held. */
#include "ir/review.h"
#include "passes/needs.h"
#include "tools/reduce/common/search.h"

enum { KEPT, CHOSEN };

/* These can only go after their last user, so they wait for the end of the chunk. */
static bool is_shared(const Module *m, Id id)
{
    return op_of(m, id) == SpvOpString || is_metadata_import(m, id) ||
           (op_of(m, id) == SpvOpExtension &&
            strcmp(inst_string(inst_at(m, id), 0), NON_SEMANTIC_EXTENSION) == 0);
}

static bool is_line(const Module *m, Id id)
{
    return op_of(m, id) == SpvOpLine || op_of(m, id) == SpvOpNoLine;
}

static bool stands_alone(const Module *m, Id id)
{
    if (info_of(m, id)->kind == KIND_DEBUG)
        return op_of(m, id) != SpvOpString && op_of(m, id) != SpvOpSourceContinued;
    return is_line(m, id) || is_metadata(m, id);
}

/* Backwards, so that users come before what they use. */
static void find(Search *search)
{
    const Module *m = search->m;
    for (Id id = m->count - 1; id >= FIRST_INSTRUCTION; id--)
        if (stands_alone(m, id) || is_shared(m, id))
            search_add(search, id, 0);
}

static bool apply(Module *m, Opportunity opportunity)
{
    Id id = opportunity.subject;
    if (is_line(m, id) || is_shared(m, id)) {
        m->scratch[id] = CHOSEN;
        return true;
    }
    while (op_of(m, id) == SpvOpSource && op_of(m, m->insts[id].next) == SpvOpSourceContinued)
        inst_remove(m, m->insts[id].next);
    return search_remove_subject(m, opportunity);
}

static void keep_operands(Module *m, Id user)
{
    FOR_ID_ARGS (arg, inst_at(m, user))
        m->scratch[*arg] = KEPT;
}

static void finish(const Search *search)
{
    Module *m = search->m;
    for (Id id = FIRST_INSTRUCTION; id < m->count; id++) {
        if (!is_present(m, id))
            continue;
        keep_operands(m, id);
        if (m->lines && m->scratch[m->lines[id]] == CHOSEN)
            m->lines[id] = 0;
        else if (m->lines)
            keep_operands(m, m->lines[id]);
    }
    for (Id id = m->count - 1; id >= FIRST_INSTRUCTION; id--)
        if (m->scratch[id] == CHOSEN && !is_line(m, id) &&
            (op_of(m, id) != SpvOpExtension || !needs_non_semantic_extension(m)))
            inst_remove(m, id);
}

const Finder finder_remove_debug_information = {
    .name = "remove-debug-information",
    .summary = "remove names, source text, lines and debug instructions",
    .flags = FINDER_GLOBAL,
    .find = find,
    .apply = apply,
    .finish = finish,
};
