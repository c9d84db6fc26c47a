/* What a pass is given, and the entry point of each. pipeline.c puts them in order. */
#ifndef SPVCACHE_PASSES_PASS_H
#define SPVCACHE_PASSES_PASS_H

#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "passes/carried.h"
#include "passes/options.h"
#include "passes/pass_id.h"

/* What a pass has done that may leave work for another. Later steps run only after one of these. */
typedef enum Change {
    CHANGE_SIMPLIFIED = 1 << 0, /* the walk replaced a value or removed a store */
    CHANGE_BRANCH_FOLDED = 1 << 1,
    CHANGE_CONSTANT_INDEX = 1 << 2, /* into a local variable */
    CHANGE_PHI_CONSTANT = 1 << 3,   /* a value stays the same round a loop */
    CHANGE_UNROLLED = 1 << 4,
    CHANGE_SPLIT = 1 << 5,     /* a variable into its members */
    CHANGE_PROMOTED = 1 << 6,  /* a variable to values */
    CHANGE_RESHAPED = 1 << 7,  /* a copy, a load or a construct may now fold further */
    CHANGE_DISSOLVED = 1 << 8, /* a construct went, and its code stayed */
    CHANGE_CONSTRUCT_REMOVED = 1 << 9,
    CHANGE_LANES_ALIKE = 1 << 10, /* the walk met a vector whose lanes are computed alike */
    CHANGE_PART_TAKEN = 1 << 11,  /* or a use of only some of the parts that a value is made of */
} Change;

typedef struct Job {
    Module *m;
    const char **running;   /* a pass clears it before it fails the job as the input's fault */
    PassSet active;         /* the passes that the running step stands for */
    PassSet previous;       /* those of the step before it */
    PassSet done;           /* by an earlier run on the module; see Carried */
    uint32_t changes;       /* Change bits, which the step sets */
    bool dead_code_follows; /* so a pass need not clear away what it leaves unused */
    bool promotion_follows; /* so the inliner may do some of it once, before it makes copies */
    bool in_default_pipeline;
    VariantStage stage;
    bool for_driver;  /* so a pass leaves out what would change the driver's own choices */
    bool for_size;    /* so a pass copies code only where that shrinks the module */
    bool keeps_calls; /* whose copies would be larger */

    /* As the last walk of the default pipeline left them. */
    ValueTable values;
    bool loads_no_aggregates;

    uint32_t unroll_budget;  /* instructions that loop-unroll may still add */
    uint32_t load_threshold; /* of reduce-load-size, in millionths */
    uint32_t member_limit;   /* of scalar-replacement; 0 for none */
    Binding binding;         /* of convert-to-sampled-image */
    uint32_t preserved;      /* OPTIMIZE_PRESERVE_* bits */
} Job;

/* A pass gets a zeroed scratch table, and its temporary memory is given back after it. */
typedef void FunctionPass(Job *job, Function *function);
typedef void ModulePass(Job *job);

#define DECLARE_PASS_ON_function FunctionPass
#define DECLARE_PASS_ON_module ModulePass
#define PASS(id, name, scope, function, summary) DECLARE_PASS_ON_##scope function;
#include "passes/pass_list.inc"
#undef PASS

/* dead_code.c: removes values that nothing needs and variables that are only written. Uses the
 * scratch table. */
void remove_dead_values(Module *m, Function *function);

/* walk.c: eliminate-dead-branches, for one function. */
void fold_known_branches(Module *m, Function *function);

/* ssa_rewrite.c: promotes all but structs and arrays, which have yet to be split. The scratch
 * table must have no entry for the function's ids. */
void promote_simple_variables(const Job *job, Function *function);

/* How many instructions a pass that copies code may add, leaving room for the passes after it. */
static inline uint32_t growth_budget(const Module *m)
{
    uint32_t limit = m->read_count + (m->capacity - m->read_count) / 3;
    return limit > m->count ? limit - m->count : 0;
}

#endif
