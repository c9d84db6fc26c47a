/*
 * The simplifying walk, which several passes share. It visits each instruction that can run once,
 * in structured order, when its operands are already as simple as they get: first the folding
 * rules, then the search for an earlier twin. It never enters a branch that it found dead.
 *
 * A rule returns 0 if it does not apply, the instruction's own id if it rewrote it in place, or
 * else the value that replaces it. It keeps the type and the exact result, and always moves
 * towards something simpler, so that folding ends.
 *
 * To a rule, OpUndef is a value like any other, and not a licence to pick one. Games read what they
 * never set, and work because the driver makes it zero.
 */
#ifndef SPVCACHE_PASSES_WALK_H
#define SPVCACHE_PASSES_WALK_H

#include "passes/effects.h"
#include "passes/memory.h"

/* The passes that fold constants, copies, phis and the building of composites. */
enum { PROPAGATING = PASS_SIMPLIFY | PASS_PROPAGATE_VALUES };

typedef struct ValueSlot {
    uint32_t hash;
    Id id;
} ValueSlot;

typedef struct Filing {
    Id first_user; /* that is filed under this value */
    Id next_user;  /* that is filed under the same value as this one */
} Filing;

typedef struct ValueTable {
    Filing *filings; /* indexed by id */
    ValueSlot *slots;
    uint32_t mask;
    uint32_t count;
} ValueTable;

/* The walk counts memory accesses; these are the counts at which things last happened. */
typedef struct MemoryClock {
    uint32_t now;
    uint32_t all_written;
    uint32_t shared_written;
    uint32_t own_read;
    uint32_t *variable_written; /* indexed by id */
} MemoryClock;

typedef struct BlockProgress {
    bool live;
    uint32_t entered; /* the clock at its start */
    Id sole_target;   /* if the walk cut its other edges */
} BlockProgress;

typedef struct Walk {
    Module *m;
    uint32_t passes;
    uint32_t changed; /* pass bits */
    Id first_new;     /* ids from here on were made by this walk */
    bool settles;     /* later walks have the same rules, and may skip what this one has folded */
    bool for_driver;
    Function *function;
    const Cfg *cfg;
    uint32_t block;
    BlockProgress *progress;
    ValueTable values;
    MemoryClock clock;
    uint32_t extract_steps; /* left for following chains of inserts */
} Walk;

/* Whether an earlier instruction has run whenever the current block does. */
static inline bool is_available(const Walk *w, Id earlier, bool same_block_only)
{
    const Module *m = w->m;
    Id label = m->insts[earlier].owner;
    if (label == w->cfg->blocks[w->block].label)
        return true;
    return !same_block_only && m->insts[label].owner == w->function->id &&
           dominates(w->cfg, m->position[label], w->block);
}

/* For rules: the operand that composite `id` has in each of its `lanes`, or 0. */
static inline Id repeated_operand(const Module *m, Id id, uint32_t lanes)
{
    if (m->insts[id].count != lanes)
        return 0;
    for (uint32_t i = 1; i < lanes; i++)
        if (operand(m, id, i) != operand(m, id, 0))
            return 0;
    return operand(m, id, 0);
}

/* For rules: changes `id` in place. A regrouped sum may overflow where the old one did not. */
static inline Id rewritten(Module *m, Id id, SpvOp op, Args args)
{
    decorations_remove(m, id, TRAIT_NO_WRAP);
    inst_rewrite(m, id, op, args);
    return id;
}

/* For rules: the result is `value`, whose type may differ in signedness. */
static inline Id as_own_type(Module *m, Id id, Id value)
{
    return type_of(m, value) == type_of(m, id) ? value
                                               : rewritten(m, id, SpvOpBitcast, ARGS(value));
}

/* For rules: whether float arithmetic `id` may be skipped in favour of its operand `value`. If only
 * `id` forbids contraction, it is what keeps `value` from being fused with its users. */
static inline bool can_bypass(const Module *m, Id id, Id value)
{
    return !has_trait(m, id, TRAIT_NO_CONTRACTION) || has_trait(m, value, TRAIT_NO_CONTRACTION) ||
           op_of(m, value) == SpvOpLoad;
}

/* value_numbering.c: the twin of a pure instruction or phi, or 0 after remembering it. */
Id find_twin(Walk *w, Id id);

/* memory_values.c: a load gives the value that it must have, or 0. All keep the clock. */
Id visit_load(Walk *w, Id id);
void visit_store(Walk *w, Id id);
void visit_effect(Walk *w, OpKind effect);

/* fold_branches.c: a terminator marks the blocks that it can go to as live. */
Id fold_phi(Walk *w, Id id);
void visit_terminator(Walk *w, Id id);

/* The other fold_*.c */
Id fold_access_chain(Module *m, Id id);
Id fold_aggregate(Module *m, Id id);
Id fold_copy(Module *m, Id id);
Id fold_extract(Walk *w, Id id);
Id fold_identity(Module *m, Id id);
Id fold_pattern(Module *m, Id id);
Id fold_splats(Module *m, Id id);
Id fold_vector(Module *m, Id id);

#endif
