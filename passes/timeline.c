#include "passes/timeline.h"

#include <stdlib.h>

#include "passes/effects.h"
#include "passes/memory.h"

/* When each kind of memory is next written. A local has its own time, in its Moment. */
typedef struct NextWrites {
    uint32_t any;
    uint32_t workgroup;
    uint32_t private;
    uint32_t buffer; /* bindings may overlap */
} NextWrites;

/* NULL for memory that is not followed. */
static uint32_t *next_write_of(const Module *m, Moment *moments, NextWrites *next, Access access)
{
    if (access.memory < MEMORY_SHARED)
        return NULL;
    switch (variable_storage(m, access.variable)) {
    case SpvStorageClassFunction:
        return &moments[access.variable].next_write;
    case SpvStorageClassWorkgroup:
        return &next->workgroup;
    case SpvStorageClassPrivate:
        return &next->private;
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
        return &next->buffer;
    default:
        return NULL;
    }
}

static void note_access(const Module *m, Moment *moments, NextWrites *next, Id id)
{
    Access access = access_of(m, id);
    uint32_t *write = next_write_of(m, moments, next, access);
    Moment *moment = &moments[id];
    bool is_store = op_of(m, id) == SpvOpStore;
    /* A volatile load may be what makes others' writes visible. */
    if (access.memory == MEMORY_VOLATILE || (is_store && access.memory < MEMORY_SHARED))
        next->any = moment->time;
    if (is_store && write)
        *write = moment->time;
    moment->next_write = !write ? moment->time : *write < next->any ? *write : next->any;
}

Timeline timeline_build(Module *m, const Cfg *cfg)
{
    Moment *moments = ARENA_ARRAY(m->temp, Moment, m->count);
    NextWrites next = {END_OF_TIME, END_OF_TIME, END_OF_TIME, END_OF_TIME};
    FOR_LEADING(variable, m, cfg->blocks[0].label, SpvOpVariable)
    moments[variable].next_write = END_OF_TIME;
    uint32_t now = END_OF_TIME;
    for (uint32_t b = cfg->count; b-- > 0;) {
        Id label = cfg->blocks[b].label;
        for (Id id = m->insts[label].prev; id != label; id = m->insts[id].prev) {
            moments[id].time = --now;
            if (op_of(m, id) == SpvOpLoad || op_of(m, id) == SpvOpStore)
                note_access(m, moments, &next, id);
            else if (effect_of(m, id) == KIND_OPAQUE)
                next.any = now;
        }
    }
    return (Timeline){moments, m->count, END_OF_TIME - now};
}

static int compare_keys(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a;
    uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

void timeline_sort(Module *m, const Timeline *timeline, List *ids, const List *keys)
{
    if (ids->count < 2)
        return;
    uint64_t *pairs = ARENA_ARRAY(m->temp, uint64_t, ids->count);
    for (uint32_t i = 0; i < ids->count; i++)
        pairs[i] = (uint64_t)timeline->moments[keys->items[i]].time << 32 | ids->items[i];
    qsort(pairs, ids->count, sizeof *pairs, compare_keys);
    for (uint32_t i = 0; i < ids->count; i++)
        ids->items[i] = (Id)pairs[i];
}

/* The rest of an `if` counts like that of a loop: other invocations may take its other arm first.
 */
uint32_t timeline_end_of_reach(Module *m, const Timeline *timeline, Id first, Id second)
{
    const Cfg *cfg = cfg_around(m, m->insts[second].owner);
    uint32_t b = block_of(m, second);
    module_spend(m, cfg->blocks[b].depth, "copied arrays");
    Id last = second;
    for (uint32_t header = is_loop_header(&cfg->blocks[b]) ? b : cfg->blocks[b].parent;
         header != NO_BLOCK && header >= block_of(m, first); header = cfg->blocks[header].parent)
        last = terminator_of(m, cfg->blocks[cfg->blocks[header].merge - 1].label);
    return timeline->moments[last].time;
}
