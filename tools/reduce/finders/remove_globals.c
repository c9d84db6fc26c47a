/* Removes types, constants and variables that no function needs, interface variables included. */
#include "tools/reduce/common/search.h"

static void mark(Module *m, List *pending, Id id)
{
    if (!m->scratch[id] && m->insts[id].owner == SECTION_GLOBALS) {
        m->scratch[id] = true;
        list_push(m->temp, pending, id);
    }
}

static void mark_parts(Module *m, List *pending, Id id)
{
    mark(m, pending, type_of(m, id));
    FOR_ID_ARGS (arg, inst_at(m, id))
        mark(m, pending, *arg);
}

/* Otherwise the constant that is decorated WorkgroupSize has to give it. */
static bool modes_give_workgroup_size(const Module *m)
{
    uint32_t lacking = 0;
    FOR_RING (id, m, SECTION_ENTRIES) {
        const Inst *inst = inst_at(m, id);
        if (inst->op == SpvOpEntryPoint)
            lacking++;
        else
            lacking -= inst->args[1] == SpvExecutionModeLocalSize ||
                       inst->args[1] == SpvExecutionModeLocalSizeId;
    }
    return lacking == 0;
}

static void mark_needed(Module *m)
{
    List pending = {0};
    bool sized = modes_give_workgroup_size(m);
    for (Id id = FIRST_INSTRUCTION; id < m->count; id++) {
        const Inst *inst = inst_at(m, id);
        bool is_mode = inst->owner == SECTION_ENTRIES && inst->op != SpvOpEntryPoint;
        if (is_mode || inst->op == SpvOpFunction || !is_global(m, id))
            mark_parts(m, &pending, id);
        else if (!sized && inst->op != SpvOpVariable &&
                 decoration_find(m, id, SpvDecorationBuiltIn))
            mark(m, &pending, id);
    }
    while (pending.count > 0) {
        Id id = list_pop(&pending);
        mark_parts(m, &pending, id);
        FOR_DECORATIONS (note, m, id)
            mark_parts(m, &pending, note);
    }
}

/* Users before their parts. A part that goes first takes its users along. */
static void find(Search *search)
{
    Module *m = search->m;
    mark_needed(m);
    for (Id id = m->insts[SECTION_GLOBALS].prev; id != SECTION_GLOBALS; id = m->insts[id].prev)
        if (!m->scratch[id] && op_of(m, id) != SpvOpTypeForwardPointer)
            search_add(search, id, 0);
}

const Finder finder_remove_globals = {
    .name = "remove-globals",
    .summary = "remove a type, constant or variable that no function needs",
    .flags = FINDER_GLOBAL,
    .find = find,
    .apply = search_remove_subject,
};
