/* What can be known about the memory behind a load or a store. */
#ifndef SPVCACHE_PASSES_MEMORY_H
#define SPVCACHE_PASSES_MEMORY_H

#include "passes/pass.h"

typedef enum MemoryClass {
    MEMORY_VOLATILE,  /* every access stays as it is */
    MEMORY_UNSTABLE,  /* others may change it at any time */
    MEMORY_UNKNOWN,   /* could be any memory at all */
    MEMORY_SHARED,    /* may overlap other shared memory; others change it only across barriers */
    MEMORY_READ_ONLY, /* shared, but not written through this variable */
    MEMORY_OWN,       /* reached through this variable alone, by this invocation alone */
    MEMORY_CONSTANT,
} MemoryClass;

typedef struct Access {
    MemoryClass memory;
    Id variable; /* or 0 */
} Access;

static inline bool is_access_chain(SpvOp op)
{
    return op == SpvOpAccessChain || op == SpvOpInBoundsAccessChain;
}

static inline SpvStorageClass variable_storage(const Module *m, Id variable)
{
    return m->insts[variable].args[0];
}

static inline Id variable_initializer(const Module *m, Id variable)
{
    return m->insts[variable].count > 1 ? operand(m, variable, 1) : 0;
}

/* Whether an OpLoad or OpStore has no memory operand but an alignment or a hint. */
static inline bool is_plain_access(const Inst *inst)
{
    uint32_t mask_at = inst->op == SpvOpStore ? 2 : 1;
    uint32_t harmless = SpvMemoryAccessAlignedMask | SpvMemoryAccessNontemporalMask;
    return inst->count == mask_at || !(inst->args[mask_at] & ~harmless);
}

static inline bool is_volatile_store(const Inst *store)
{
    return store->count > 2 && (store->args[2] & SpvMemoryAccessVolatileMask);
}

/* Whether no other variable shows the memory of this Workgroup one. */
bool is_separate_shared(const Module *m, Id variable);

/* The variable that `pointer` leads into, or 0 if that cannot be told. */
Id pointer_variable(const Module *m, Id pointer);

MemoryClass variable_memory(const Module *m, Id variable);

/* Of an OpLoad or OpStore. */
Access access_of(const Module *m, Id id);

#endif
