/* The passes that have a name, roughly in the order in which they first run. */
#include "passes/pipeline.h"

// clang-format off
static const PassInfo passes[] = {
    {"strip-debug", PASS_STRIP_DEBUG, NULL, strip_debug,
     "remove names, source text and lines (not run by default)"},
    {"fold-spec-const-op-composite", PASS_FOLD_SPEC_CONSTANTS, NULL, intern_globals,
     "work out specialization constants whose parts are known"},
    {"unify-const", PASS_UNIFY_CONSTANTS, NULL, intern_globals,
     "give equal constants one id"},
    {"cfg-cleanup", PASS_CFG_CLEANUP, cfg_cleanup, NULL,
     "remove unreachable blocks"},
    {"inline-entry-points-exhaustive", PASS_INLINE, NULL, inline_calls,
     "copy called functions into their callers, within a budget"},
    {"private-to-local", PASS_PRIVATE_TO_LOCAL, NULL, private_to_local,
     "make a global that one entry point uses its local"},
    {"scalar-replacement", PASS_SCALAR_REPLACEMENT, scalar_replacement, NULL,
     "split struct and array variables into their members"},
    {"ssa-rewrite", PASS_SSA_REWRITE, ssa_rewrite, NULL,
     "turn local variables into values"},
    {"simplify-instructions", PASS_SIMPLIFY, NULL, simplify,
     "fold constants, identities, copies, phis and vector building"},
    {"eliminate-dead-branches", PASS_DEAD_BRANCHES, NULL, simplify,
     "remove branches that are never taken"},
    {"eliminate-insert-extract", PASS_INSERT_EXTRACT, NULL, simplify,
     "take a member from where it was put"},
    {"combine-access-chains", PASS_COMBINE_CHAINS, NULL, simplify,
     "make one access chain of several"},
    {"local-redundancy-elimination", PASS_LOCAL_REDUNDANCY, NULL, simplify,
     "compute each value once in a block"},
    {"redundancy-elimination", PASS_REDUNDANCY, NULL, simplify,
     "reuse values from dominating blocks"},
    {"eliminate-local-single-block", PASS_FORWARD_STORES, NULL, simplify,
     "forward stores to loads, and remove dead stores"},
    {"ccp", PASS_CCP, NULL, propagate_constants,
     "propagate constants, also round loops and past dead branches"},
    {"loop-unroll", PASS_UNROLL, unroll_loops, NULL,
     "unroll loops marked Unroll, up to 256 trips"},
    {"copy-propagate-arrays", PASS_COPY_ARRAYS, copy_propagate_arrays, NULL,
     "read the original in place of a local copy"},
    {"reduce-load-size", PASS_REDUCE_LOAD_SIZE, reduce_load_size, NULL,
     "load only the members in use, if fewer than =SHARE (0.9) are"},
    {"vector-dce", PASS_VECTOR_DCE, eliminate_dead_members, NULL,
     "cut off what feeds only unused vector lanes"},
    {"eliminate-dead-inserts", PASS_DEAD_INSERTS, eliminate_dead_members, NULL,
     "remove inserts whose member is never used"},
    {"dissolve-constructs", PASS_DISSOLVE_CONSTRUCTS, dissolve_constructs, NULL,
     "remove loops that never repeat and switches with one way"},
    {"eliminate-dead-code-aggressive", PASS_DEAD_CODE, NULL, eliminate_dead_code,
     "remove all that no effect depends on, empty constructs included"},
    {"merge-blocks", PASS_MERGE_BLOCKS, merge_blocks, NULL,
     "join blocks that always follow each other"},
    {"if-conversion", PASS_IF_CONVERSION, if_conversion, NULL,
     "turn a small if into OpSelect"},
    {"eliminate-dead-functions", PASS_DEAD_FUNCTIONS, NULL, eliminate_dead_functions,
     "remove functions that no entry point calls"},
    {"eliminate-dead-const", PASS_DEAD_CONSTANTS, NULL, eliminate_dead_constants,
     "remove unused constants"},
    {"compact-ids", PASS_COMPACT_IDS, NULL, NULL,
     "number ids from 1, as the module is written"},
};
// clang-format on

const PassInfo *pass_at(size_t index)
{
    return index < sizeof passes / sizeof *passes ? &passes[index] : NULL;
}

const PassInfo *first_pass_of(uint32_t bits)
{
    const PassInfo *pass = passes;
    while (!(pass->bit & bits))
        pass++;
    return pass;
}
