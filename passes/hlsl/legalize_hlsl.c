/*
 * legalize-hlsl: makes valid Vulkan SPIR-V of what an HLSL front end emits. Invalidates the CFG.
 *
 * For as long as it runs, resources count as values that may be copied. The ordinary passes then
 * inline, split, promote, fold and unroll until each use leads straight to its descriptor.
 */
#include "passes/control_flow.h"
#include "passes/hlsl/hlsl.h"
#include "passes/pipeline.h"

/* One is usual. Another is needed after unrolling, and for each level of pointers to locals. */
enum { MOST_ROUNDS = 12 };

/* Passes of the list, or else a part of this one. */
typedef struct Stage {
    PassSet passes;
    PassInfo own;
} Stage;

static void localize(Job *job, Function *function)
{
    localize_handles(job->m, function);
}

static const Stage first_stages[] = {
    {.passes = PASS_SET(PASS_FOLD_SPEC_CONSTANTS) | PASS_SET(PASS_UNIFY_CONSTANTS)},
    {.passes = PASS_SET(PASS_DEAD_BRANCHES)},
    {.passes = PASS_SET(PASS_CFG_CLEANUP)},
    {.own.run_on_module = allow_inlining},
    {.passes = PASS_SET(PASS_WRAP_KILL)},
    {.passes = PASS_SET(PASS_INLINE)},
    {.passes = PASS_SET(PASS_DEAD_FUNCTIONS)},
    {.own.run_on_function = join_critical_sections},
    {0},
};

static const Stage round_stages[] = {
    {.passes = PASS_SET(PASS_FIX_STORAGE_CLASS)},
    {.own.run_on_function = load_local_operands},
    {.passes = PASS_SET(PASS_SPLIT_COPY_MEMORY)},
    {.passes = PASS_SET(PASS_PRIVATE_TO_LOCAL)},
    {.own.run_on_function = forward_descriptor_arrays},
    {.passes = PASS_SET(PASS_SCALAR_REPLACEMENT)},
    {.passes = PASS_SET(PASS_SSA_REWRITE)},
    {.passes = WALK},
    {.passes = PASS_SET(PASS_CCP)},
    {.passes = PASS_SET(PASS_UNROLL)},
    {.passes = WALK},
    {.passes = PASS_SET(PASS_COPY_ARRAYS)},
    {.passes = PASS_SET(PASS_FIX_STORAGE_CLASS)},
    {.own.run_on_function = load_descriptors_singly},
    {.own.run_on_function = resolve_choices},
    {.own.run_on_function = restore_operands},
    {.passes = PASS_SET(PASS_INTERPOLATE_FIXUP)},
    {.passes = PASS_SET(PASS_VECTOR_DCE) | PASS_SET(PASS_DEAD_INSERTS)},
    {.passes = PASS_SET(PASS_DEAD_CODE)},
    {.own.run_on_module = remove_illegal_unused},
    {.passes = PASS_SET(PASS_FLATTEN_DESCRIPTOR_ARRAYS)},
    {0},
};

static const Stage last_stages[] = {
    {.own.run_on_function = spread_non_uniform},
    {.own.run_on_function = localize},
    {.passes = PASS_SET(PASS_DEAD_CODE)},
    {0},
};

static void run_stages(Job *job, const Stage *stage)
{
    for (; stage->passes || stage->own.run_on_module || stage->own.run_on_function; stage++) {
        job->active = stage->passes ? stage->passes : PASS_SET(PASS_LEGALIZE_HLSL);
        pipeline_run_pass(job,
                          stage->passes ? pass_info(pass_set_first(stage->passes)) : &stage->own);
    }
}

static void let_resources_be_copied(Module *m, bool allowed)
{
    m->copies_resources = allowed;
    FOR_RING (id, m, SECTION_GLOBALS) {
        if (has_trait(m, id, TRAITS_RESOURCE))
            m->traits[id] &= ~TRAIT_UNCOPYABLE;
        traits_inherit(m, id);
    }
}

void legalize_hlsl(Job *job)
{
    Module *m = job->m;
    Job inner = {
        .m = m, .dead_code_follows = true, .promotion_follows = true, .unroll_budget = UINT32_MAX};
    let_resources_be_copied(m, true);
    run_stages(&inner, first_stages);
    for (int round = 1;; round++) {
        run_stages(&inner, round_stages);
        Illegality illegality = find_illegality(m);
        if (!illegality.what)
            break;
        if (round == MOST_ROUNDS) {
            *job->running = NULL;
            refuse_illegality(m, illegality);
        }
    }
    let_resources_be_copied(m, false);
    run_stages(&inner, last_stages);
}
