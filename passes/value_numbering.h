/*
 * The values that a walk has met, for local-redundancy-elimination and redundancy-elimination.
 *
 * Operands are resolved before an instruction is looked up, so an id is its own value number. Twins
 * share their operands, and most values have few users. So a search starts at one of two slots that
 * belong to the newer of the first and last operand, which are still in the processor's cache, and
 * only then goes by the hash.
 *
 * The walks of the default pipeline share one table. A settled value is in it and has no twin
 * anywhere, so they pass over it. Twins that are out of each other's reach stay unsettled.
 */
#ifndef SPVCACHE_PASSES_VALUE_NUMBERING_H
#define SPVCACHE_PASSES_VALUE_NUMBERING_H

#include "passes/walk.h"

/* Gives the walk the job's table if that still has room, or else an empty one. */
void value_table_start(Walk *w, Job *job);

uint32_t hash_decorations(const Module *m, Id id);

/* The rest of find_twin(), once the slot at `index` was taken. */
Id search_for_twin(Walk *w, Id id, uint32_t index);

/* The twin of a pure instruction or phi, or 0 after remembering it. */
__attribute__((always_inline)) static inline Id find_twin(Walk *w, Id id)
{
    const uint64_t odd = 0x9e3779b97f4a7c15U;
    const Module *m = w->m;
    const Inst *inst = inst_at(m, id);
    /* The two may change places, as those of a commutative instruction do. */
    uint32_t first = inst->count ? inst->args[0] : 0;
    uint32_t last = inst->count ? inst->args[inst->count - 1] : 0;
    uint64_t mix = (first + odd) * (last + odd) + ((uint64_t)inst->type << 32 | inst->op);
    for (uint32_t i = 1; i + 1 < inst->count; i++)
        mix = (mix << 23 | mix >> 41) * odd + inst->args[i];
    uint32_t hash = (uint32_t)((mix ^ mix >> 29) * odd >> 32);
    if (m->decorations[id])
        hash += hash_decorations(m, id);

    ValueTable *table = &w->values;
    table->searches++;
    w->met[id] = true;
    uint32_t newer = first > last ? first : last;
    uint32_t index = 2 * (newer < table->id_limit ? newer : 0) + ((first ^ last ^ inst->op) & 1);
    table->hashes[id] = hash;
    if (table->slots[index])
        return search_for_twin(w, id, index);
    table->slots[index] = id;
    return 0;
}

#endif
