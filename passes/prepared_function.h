/*
 * The work on one function that no specialization constant's value can change, done once for all
 * variants. Its small callees are inlined. Large ones stay calls and are prepared on their own, so
 * that no work is spent on one that no variant needs.
 */
#ifndef SPVCACHE_PASSES_PREPARED_FUNCTION_H
#define SPVCACHE_PASSES_PREPARED_FUNCTION_H

#include "ir/packed.h"
#include "passes/plan.h"

/* The passes that are right on a part of a module, and that a value gives no reason to regret. */
#define FUNCTION_PASSES                                                                            \
    (PASS_SET(PASS_FOLD_SPEC_CONSTANTS) | PASS_SET(PASS_UNIFY_CONSTANTS) |                         \
     PASS_SET(PASS_CFG_CLEANUP) | PASS_SET(PASS_INLINE) | PASS_SET(PASS_SPLIT_COPY_MEMORY) |       \
     PASS_SET(PASS_PRIVATE_TO_LOCAL) | PASS_SET(PASS_SCALAR_REPLACEMENT) |                         \
     PASS_SET(PASS_SSA_REWRITE) | PASS_SET(PASS_SIMPLIFY) | PASS_SET(PASS_DEAD_BRANCHES) |         \
     PASS_SET(PASS_INSERT_EXTRACT) | PASS_SET(PASS_COMBINE_CHAINS) |                               \
     PASS_SET(PASS_LOCAL_REDUNDANCY) | PASS_SET(PASS_REDUNDANCY) | PASS_SET(PASS_FORWARD_STORES) | \
     PASS_SET(PASS_CCP) | PASS_SET(PASS_UNROLL) | PASS_SET(PASS_VECTOR_DCE) |                      \
     PASS_SET(PASS_DEAD_INSERTS) | PASS_SET(PASS_COMBINE_LANES) |                                  \
     PASS_SET(PASS_DISSOLVE_CONSTRUCTS) | PASS_SET(PASS_MERGE_BLOCKS) |                            \
     PASS_SET(PASS_IF_CONVERSION))

/* These have nothing left to do, unless variables are left that can become values. */
#define PROMOTING                                                                                  \
    (PASS_SET(PASS_PRIVATE_TO_LOCAL) | PASS_SET(PASS_SCALAR_REPLACEMENT) |                         \
     PASS_SET(PASS_SSA_REWRITE) | PASS_SET(PASS_VECTOR_DCE) | PASS_SET(PASS_DEAD_INSERTS))

/* Those of intern_globals(). */
#define INTERNING (PASS_SET(PASS_FOLD_SPEC_CONSTANTS) | PASS_SET(PASS_UNIFY_CONSTANTS))

/* A smaller function is prepared again in each caller, which spares each variant the inlining. */
static inline bool is_prepared_alone(const Function *function)
{
    const uint32_t least_instructions = 128;
    return function->end - function->id >= least_instructions;
}

/* It depends on nothing but the source, the function and the passes, and is only read. For a module
 * that was prepared whole, `m` is all of it, and only `carried` is set besides. */
typedef struct PreparedFunction {
    /* Holds that function alone, and the globals that were made for it. Here `source_ids` gives the
     * id that an instruction has in the source, or 0. */
    Module m;
    List imports; /* pairs of ids, in `m` and in the source, of what it only names */
    List calls;   /* its instructions that name a function */
    Packed packed;
    Carried carried;
    uint64_t work; /* that it took; see module_spend() */
} PreparedFunction;

typedef struct Preparer {
    const Module *source; /* has one entry point, and current CFGs */
    const Plan *plan;     /* skips all but FUNCTION_PASSES */
    Arena *draft;         /* is reset for each function */
    Arena *temp;
    Id *ids; /* a zero for each id of the source */
    const char **running;
} Preparer;

/* Allocates the result from `home`. Where a call's pointers may alias it fails the job as at a
 * limit, after which the variant is made without prepared functions. */
PreparedFunction *prepare_function(const Preparer *preparer, Id function, Arena *home);

#endif
