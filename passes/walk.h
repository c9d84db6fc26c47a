/*
 * The simplifying walk, which several passes share. It visits each reachable instruction once, in
 * structured order, when its operands are already as simple as they get: first the folding rules,
 * then the search for an earlier twin.
 *
 * A rule returns 0 if it does not apply, the instruction's own id if it rewrote it in place, or
 * else the value that replaces it. It keeps the type and the exact result, and always moves
 * towards something simpler, so that folding ends.
 */
#ifndef SPVCACHE_PASSES_WALK_H
#define SPVCACHE_PASSES_WALK_H

#include "passes/memory.h"

typedef struct ValueSlot {
    uint32_t hash;
    Id id;
} ValueSlot;

typedef struct ValueTable {
    ValueSlot *slots;
    uint32_t mask;
    uint32_t count;
} ValueTable;

/* The walk counts memory accesses as it goes; these are the counts at which things last happened.
 */
typedef struct MemoryClock {
    uint32_t now;
    uint32_t all_written;
    uint32_t shared_written;
} MemoryClock;

typedef struct BlockProgress {
    uint32_t entered; /* the clock at its start */
} BlockProgress;

typedef struct Walk {
    Module *m;
    uint32_t passes;
    Function *function;
    const Cfg *cfg;
    uint32_t block;
    BlockProgress *progress;
    ValueTable values;
    MemoryClock clock;
    uint32_t extract_steps; /* left for following chains of inserts */
} Walk;

/* Whether an earlier instruction's result may stand in for one in the current block. */
bool walk_can_reuse(const Walk *w, Id earlier, bool same_block_only);

/* value_numbering.c: the twin of a pure instruction, or 0 after remembering it. */
Id find_twin(Walk *w, Id id);

/* memory_values.c: the value that a load must give, or 0. The others keep the clock. */
Id visit_load(Walk *w, Id id);
void visit_store(Walk *w, Id id);
void visit_side_effect(Walk *w);

/* fold_extract.c */
Id fold_extract(Walk *w, Id id);

#endif
