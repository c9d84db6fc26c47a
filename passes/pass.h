/* What a pass is given, and the entry point of each. pipeline.c puts them in order. */
#ifndef SPVCACHE_PASSES_PASS_H
#define SPVCACHE_PASSES_PASS_H

#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/decorations.h"

/* One bit for each pass that has a name. Several may share one walk. */
typedef enum PassBit {
    PASS_SSA_REWRITE = 1 << 0,
    PASS_LOCAL_REDUNDANCY = 1 << 1,
    PASS_INSERT_EXTRACT = 1 << 2,
    PASS_REDUCE_LOAD_SIZE = 1 << 3,
    PASS_CFG_CLEANUP = 1 << 4,
    PASS_DEAD_CODE = 1 << 5,
} PassBit;

typedef struct Job {
    Module *m;
    uint32_t active;         /* the passes that the running step stands for */
    bool dead_code_follows;  /* so a pass need not clear away what it leaves unused */
    uint32_t load_threshold; /* of reduce-load-size, in millionths */
} Job;

/* A pass gets a zeroed scratch table, and its temporary memory is given back after it. */
typedef void FunctionPass(Job *job, Function *function);
typedef void ModulePass(Job *job);

FunctionPass ssa_rewrite;
FunctionPass reduce_load_size;
FunctionPass cfg_cleanup;
ModulePass simplify;
ModulePass eliminate_dead_code;

/* Steps that passes share. */

/* Removes unreachable blocks, bar the stubs that structured control flow needs. */
void remove_unreachable_blocks(Module *m, Function *function);

/* The same after edges were removed: spoils the CFG and repairs the phis of every block. */
void settle_removed_edges(Module *m, Function *function);

/* Removes values that nothing needs and variables that are only written. Uses the scratch table. */
void remove_dead_values(Module *m, Function *function);

#endif
