/* Runs passes of the optimizer. They keep the meaning, and inlining and SSA form unlock much. */
#include "tools/reduce/common/finder.h"

#include "passes/legalize.h"
#include "passes/pipeline.h"

/* Each has to shrink the module by itself, so one that grows it comes with its cleaning up. */
static const char *const pass_lists[] = {
    "inline-entry-points-exhaustive,eliminate-dead-functions,merge-blocks",
    "private-to-local,scalar-replacement,ssa-rewrite",
    "fold-spec-const-op-composite,unify-const",
    "simplify-instructions,eliminate-insert-extract,combine-access-chains",
    "eliminate-dead-branches,dissolve-constructs,merge-blocks",
    "eliminate-local-single-block,redundancy-elimination",
    "copy-propagate-arrays,if-conversion",
    "eliminate-dead-code-aggressive",
};

/* The passes are only known to work on what the optimizer itself would give them. */
static void find(Search *search)
{
    if (search->m->features & (FEATURE_UNREVIEWED | FEATURE_NON_SEMANTIC))
        return;
    for (uint32_t i = 0; i < sizeof pass_lists / sizeof *pass_lists; i++)
        search_add(search, 0, i);
}

static bool apply(Module *m, Opportunity opportunity)
{
    Plan plan;
    char error[OPTIMIZE_REASON_SIZE];
    if (!plan_parse(&plan, &(OptimizeOptions){.passes = pass_lists[opportunity.detail]}, error))
        failure_raise(m->arena->failure, REASON_OPTIMIZER_FAULT, "%s", error);
    const char *running = NULL;
    m->interned = (InternTable){0};
    pipeline_run(m, &plan, &running);
    return true;
}

static void finish(const Search *search)
{
    legalize(search->m);
}

const Finder finder_optimizer_passes = {
    .name = "optimizer-passes",
    .summary = "run passes of the optimizer, if that makes the module smaller",
    .flags = FINDER_GLOBAL | FINDER_MAY_CRASH,
    .find = find,
    .apply = apply,
    .finish = finish,
};
