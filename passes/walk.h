/*
 * The simplifying walk, which several passes share. It visits each instruction that can run once,
 * in structured order, when its operands are already as simple as they get: first the folding
 * rules of fold/, then the search for an earlier twin. It never enters a branch that it found dead.
 */
#ifndef SPVCACHE_PASSES_WALK_H
#define SPVCACHE_PASSES_WALK_H

#include "passes/effects.h"
#include "passes/memory.h"

/* The passes that fold constants, copies, phis and the building of composites. */
#define PROPAGATING (PASS_SET(PASS_SIMPLIFY) | PASS_SET(PASS_PROPAGATE_VALUES))
/* Those that work out what has only constant operands. */
#define EVALUATING (PROPAGATING | PASS_SET(PASS_CCP))
/* Those that look for an earlier twin. */
#define NUMBERING (PASS_SET(PASS_LOCAL_REDUNDANCY) | PASS_SET(PASS_REDUNDANCY))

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
    PassSet passes;
    uint32_t changes; /* Change bits */
    bool settles;     /* later walks have the same rules, and may skip what this one has folded */
    bool for_driver;
    Function *function;
    const Cfg *cfg;
    uint32_t block;
    BlockProgress *progress;
    ValueTable values;
    bool *met;          /* indexed by id: what this walk has passed */
    Id first_new;       /* from here on the walk has made them, and `met` has no entry */
    bool skips_settled; /* an earlier walk has filed them */
    MemoryClock clock;
    uint32_t extract_steps; /* left for following chains of inserts */
    bool seeks_parts;       /* that may be unused, until it has met one */
    bool loads_aggregates;
    List local_chains; /* the access chains into Function variables */
} Walk;

static inline bool walk_runs(const Walk *w, PassId pass)
{
    return pass_set_has(w->passes, pass);
}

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

/* fold_value.c: what replaces a pure instruction, or 0, also if it was rewritten in place. */
Id fold_value(Walk *w, Id id);

/* value_numbering.c: gives the walk the job's table if that still has room, or else an empty one.
 */
void value_table_start(Walk *w, Job *job);

/* If so, one more search for each id still leaves a tenth of the slots empty. */
static inline bool value_table_has_room(const ValueTable *table)
{
    return table->searches <= table->id_limit / 5 * 4;
}

/* Above its id a slot has a tag, by which most other values are told apart unseen. */
enum { TAG_UNIT = 1 << 25 };
_Static_assert(MAX_MODULE_BYTES / sizeof(uint32_t) <= TAG_UNIT / 2, "ids stay below the tag");

/* Goes on where slot `index` is taken. */
Id search_for_twin(Walk *w, Id id, uint32_t index, uint32_t tag);

/* The twin of a pure instruction or phi, or 0 after remembering it. */
static inline Id find_twin(Walk *w, Id id)
{
    const Inst *inst = inst_at(w->m, id);
    ValueTable *table = &w->values;
    uint32_t newer = 0, mix = inst->op;
    if (inst->count) {
        uint32_t end = inst->count - 1U, first = inst->args[0], last = inst->args[end];
        newer = first > last ? first : last;
        mix += first + last + 32 * (inst->args[end / 2] + inst->args[end - end / 2]);
    }
    mix *= 0x9e3779b1;
    uint32_t index =
        2 * (newer < table->id_limit ? newer : 0) + mix / (TAG_UNIT / NEAR_SLOTS) % NEAR_SLOTS;
    uint32_t tag = mix & -TAG_UNIT;
    table->searches++;
    if (table->slots[index])
        return search_for_twin(w, id, index, tag);
    table->slots[index] = tag | id;
    return 0;
}

/* memory_values.c: a load gives the value that it must have, or 0. All keep the clock. */
Id visit_load(Walk *w, Id id);
void visit_store(Walk *w, Id id);
void visit_effect(Walk *w, OpKind effect);

/* whole_vectors.c: an access to one lane may be rewritten. True if the load is now an extract. */
bool load_whole_input(Walk *w, Id load);
void store_whole_output(Walk *w, Id store);

/* dead_branches.c: a terminator marks the blocks that it can go to as live. */
Id fold_phi(Walk *w, Id id);
void visit_terminator(Walk *w, Id id);

#endif
