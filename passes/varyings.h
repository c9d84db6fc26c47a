/*
 * A stage's inputs or outputs, scalar by scalar: the slot that each has between two stages, and
 * which of them the code reads.
 */
#ifndef SPVCACHE_PASSES_VARYINGS_H
#define SPVCACHE_PASSES_VARYINGS_H

#include "passes/global_uses.h"

/* A slot is a component of a location. Those of patches are counted apart. */
enum {
    LOCATION_COUNT = 256,
    SLOT_FIRST_PATCH = 4 * LOCATION_COUNT,
    SLOT_FIRST_BUILT_IN = 2 * SLOT_FIRST_PATCH, /* Position to CullDistance have one each */
    SLOT_OTHER_BUILT_INS = SLOT_FIRST_BUILT_IN + SpvBuiltInCullDistance + 1,
    SLOT_COUNT,
};

/* A bit for each width of integer and of float. */
typedef uint8_t ScalarKinds;
enum { ANY_KIND = 0xFF };

/* For each slot, the kinds that are there, or 0. */
typedef struct Slots {
    ScalarKinds declared[SLOT_COUNT];
    ScalarKinds read[SLOT_COUNT];
} Slots;

/* What a pointer leads to, or a value was loaded from: a range of `Varyings.scalars`. */
typedef struct Part {
    uint32_t first;
    uint32_t count;
    Id type;         /* 0 if it is some unknown piece of the range, or a built-in */
    bool is_arrayed; /* an index of a vertex or primitive comes before those of `type` */
    bool is_built_in;
} Part;

typedef struct Varyings {
    Module *m;
    List code;
    List variables;
    List scalars; /* slot << 8 | kinds */
    Part *parts;  /* by id, below `id_limit`; empty for an id that has nothing to do with them */
    Id id_limit;
} Varyings;

/* The module's first OpEntryPoint. */
Id first_entry_point(const Module *m);

/* Those of that entry point, in temporary memory. Fills `slots`, too. */
Varyings varyings_find(Module *m, SpvStorageClass storage, Slots *slots);

static inline Part varyings_part(const Varyings *varyings, Id id)
{
    return id < varyings->id_limit ? varyings->parts[id] : (Part){0};
}

/* `index` is UINT32_MAX if it is not known. */
Part part_member(const Varyings *varyings, Part part, uint32_t index);

/* Whether `table`, one of those in Slots, has any of its slots. */
bool part_touches(const Varyings *varyings, Part part, const ScalarKinds *table);

/* Declares in `outputs` what a geometry shader hands on without any output variable. */
void declare_passed_through(const Varyings *inputs, Slots *outputs);

/* Whether `id` overwrites what its first operand points to, and need not happen for its own sake.
 */
static inline bool is_plain_write(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    return inst->op == SpvOpStore ? is_plain_access(inst)
                                  : inst->op == SpvOpCopyMemory && inst->count == 2;
}

#endif
