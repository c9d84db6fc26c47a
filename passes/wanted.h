/* The functions of its source that a variant needs, each listed once. */
#ifndef SPVCACHE_PASSES_WANTED_H
#define SPVCACHE_PASSES_WANTED_H

#include "ir/copy.h"

typedef struct Wanted {
    const Copy *copy;
    bool *is_listed; /* indexed like the source's functions */
    List functions;
} Wanted;

static inline void want(Wanted *wanted, Id id)
{
    const Module *source = wanted->copy->source;
    if (op_of(source, id) == SpvOpFunction && !wanted->is_listed[source->position[id]]) {
        wanted->is_listed[source->position[id]] = true;
        list_push(wanted->copy->m->arena, &wanted->functions, id);
    }
}

static inline Wanted want_entry_points(const Copy *copy)
{
    const Module *source = copy->source;
    Wanted wanted = {copy, ARENA_ZEROED(copy->m->arena, bool, source->function_count), {0}};
    FOR_RING (entry, source, SECTION_ENTRIES)
        if (op_of(copy->m, copy->ids[entry]) == SpvOpEntryPoint)
            want(&wanted, source->insts[entry].args[1]);
    return wanted;
}

#endif
