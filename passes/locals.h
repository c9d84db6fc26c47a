/* Which Function variables are only loaded and stored, at places known in advance. */
#ifndef SPVCACHE_PASSES_LOCALS_H
#define SPVCACHE_PASSES_LOCALS_H

#include "passes/pass.h"

typedef struct Local {
    Id variable;
    Id type;  /* of its value */
    Id value; /* in force, while the variable is being replaced; 0 if undefined */
    bool promotable;
    bool accessed;
    bool outlives_block;   /* it may have a value that one block leaves for another */
    uint32_t last_store;   /* the block of its latest store, or NO_BLOCK */
    uint32_t home;         /* a block whose store comes before every access, else the entry */
    uint32_t last_read;    /* the last block that needs its value */
    uint32_t store_blocks; /* a chain in Locals.blocks */
    uint32_t read_blocks;  /* likewise: those that read it before they store to it */
} Local;

/* A variable, or a pointer into one. */
typedef struct Place {
    Local *local;
    Id type;   /* of the value there */
    Args path; /* literal indices */
    Id lane;   /* if not 0: `path` leads to a vector, and this picks a lane at run time */
    Id vector_type;
} Place;

typedef struct Locals {
    Local *items;
    uint32_t count;
    Place *places; /* the scratch table gives a pointer's index here; 0 for other ids */
    uint32_t place_count;
    uint32_t place_capacity;
    Chains blocks;
    List uses; /* what loads, stores or derives a place, and each OpUndef, in block order */
    uint32_t *first_use; /* of each block, and of the end */
    List accessed;       /* indices of items, in the order of their first accesses */
} Locals;

/* False if no variable can be promoted. */
bool find_locals(Module *m, Function *function, bool with_aggregates, Locals *locals);

/* NULL unless `pointer` leads into a variable that can be promoted. */
static inline const Place *promoted_place(const Module *m, const Locals *locals, Id pointer)
{
    uint32_t index = m->scratch[pointer];
    return index && locals->places[index].local->promotable ? &locals->places[index] : NULL;
}

#endif
