/* What a pass is given, and the entry point of each. pipeline.c puts them in order. */
#ifndef SPVCACHE_PASSES_PASS_H
#define SPVCACHE_PASSES_PASS_H

#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/decorations.h"

/* One bit for each pass, in the order of pass_list.c. Several may share one walk. */
typedef enum PassBit {
    PASS_STRIP_DEBUG = 1 << 0,
    PASS_FOLD_SPEC_CONSTANTS = 1 << 1,
    PASS_UNIFY_CONSTANTS = 1 << 2,
    PASS_CFG_CLEANUP = 1 << 3,
    PASS_INLINE = 1 << 4,
    PASS_PRIVATE_TO_LOCAL = 1 << 5,
    PASS_SCALAR_REPLACEMENT = 1 << 6,
    PASS_SSA_REWRITE = 1 << 7,
    PASS_SIMPLIFY = 1 << 8,
    PASS_PROPAGATE_VALUES = 1 << 9,
    PASS_DEAD_BRANCHES = 1 << 10,
    PASS_INSERT_EXTRACT = 1 << 11,
    PASS_COMBINE_CHAINS = 1 << 12,
    PASS_LOCAL_REDUNDANCY = 1 << 13,
    PASS_REDUNDANCY = 1 << 14,
    PASS_FORWARD_STORES = 1 << 15,
    PASS_CCP = 1 << 16,
    PASS_UNROLL = 1 << 17,
    PASS_COPY_ARRAYS = 1 << 18,
    PASS_REDUCE_LOAD_SIZE = 1 << 19,
    PASS_VECTOR_DCE = 1 << 20,
    PASS_DEAD_INSERTS = 1 << 21,
    PASS_DISSOLVE_CONSTRUCTS = 1 << 22,
    PASS_DEAD_CODE = 1 << 23,
    PASS_MERGE_BLOCKS = 1 << 24,
    PASS_IF_CONVERSION = 1 << 25,
    PASS_DEMOTE_PHIS = 1 << 26,
    PASS_DEAD_FUNCTIONS = 1 << 27,
    PASS_DEAD_CONSTANTS = 1 << 28,
    PASS_COMPACT_IDS = 1 << 29,
    /* No pass, but progress: an index into a local variable has become a constant. */
    NEWS_CONSTANT_INDEX = 1 << 30,
} PassBit;

typedef struct Job {
    Module *m;
    uint32_t active;        /* the passes that the running step stands for */
    uint32_t progress;      /* those of them that changed something */
    bool dead_code_follows; /* so a pass need not clear away what it leaves unused */
    bool in_default_pipeline;
    bool for_driver; /* so a pass leaves out what would change the driver's own choices */

    uint32_t unroll_budget;  /* instructions that loop-unroll may still add */
    uint32_t load_threshold; /* of reduce-load-size, in millionths */
    uint32_t member_limit;   /* of scalar-replacement; 0 for none */
} Job;

/* A pass gets a zeroed scratch table, and its temporary memory is given back after it. */
typedef void FunctionPass(Job *job, Function *function);
typedef void ModulePass(Job *job);

FunctionPass cfg_cleanup;
FunctionPass copy_propagate_arrays;
FunctionPass demote_phis;
FunctionPass dissolve_constructs;
FunctionPass eliminate_dead_members;
FunctionPass if_conversion;
FunctionPass merge_blocks;
FunctionPass reduce_load_size;
FunctionPass scalar_replacement;
FunctionPass ssa_rewrite;
FunctionPass unroll_loops;
ModulePass eliminate_dead_code;
ModulePass eliminate_dead_constants;
ModulePass eliminate_dead_functions;
ModulePass inline_calls;
ModulePass intern_globals;
ModulePass private_to_local;
ModulePass propagate_constants;
ModulePass simplify;
ModulePass strip_debug;

/* dead_code.c: removes values that nothing needs and variables that are only written. Uses the
 * scratch table. */
void remove_dead_values(Module *m, Function *function);

/* How many instructions a pass that copies code may add, leaving room for the passes after it. */
static inline uint32_t growth_budget(const Module *m)
{
    uint32_t limit = m->read_count + (m->capacity - m->read_count) / 3;
    return limit > m->count ? limit - m->count : 0;
}

#endif
