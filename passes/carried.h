/* What one run of the default steps leaves for the next on the same code, as a variant has two. */
#ifndef SPVCACHE_PASSES_CARRIED_H
#define SPVCACHE_PASSES_CARRIED_H

#include "ir/module.h"
#include "passes/pass_id.h"

/* See value_numbering.c. */
typedef struct ValueTable {
    Id *slots; /* two for each id, and a few more */
    Id id_limit;
    uint32_t searches; /* each may have filled a slot */
} ValueTable;

enum { NEAR_SLOTS = 16, NEAR_STEPS = 3 };

static inline size_t value_table_bytes(Id id_limit)
{
    return (2 * (size_t)id_limit + NEAR_SLOTS + NEAR_STEPS) * sizeof(Id);
}

typedef enum VariantStage { ONLY_STAGE, FIRST_STAGE, SECOND_STAGE } VariantStage;

typedef struct Carried {
    PassSet done;           /* a step of these passes alone runs only after a Change */
    uint32_t unroll_budget; /* what is left of it */
    ValueTable values;      /* may be empty */
} Carried;

#endif
