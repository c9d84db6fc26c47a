#include "passes/variant_job.h"

#include "ir/check.h"
#include "ir/read.h"
#include "passes/frozen_values.h"
#include "passes/pass.h"
#include "passes/prepare.h"
#include "passes/specialize.h"
#include "passes/variant.h"

/* This may change the variant, so it comes after writing. */
static void check_frozen_values(Optimizer *optimizer, const Copy *copy, bool is_folded)
{
    if (!is_folded)
        intern_globals(&(Job){.m = copy->m, .active = PASS_SET(PASS_FOLD_SPEC_CONSTANTS)});
    optimizer->running = NULL; /* what it finds is the caller's fault */
    frozen_values_check(copy);
}

/* Even looking at a module counts as its work, so each job looks through a record of its own. */
static Module view_of(Optimizer *optimizer, const Module *shared)
{
    Module view = *shared;
    view.arena = &optimizer->arena;
    view.temp = &optimizer->temp;
    view.work_left = ARENA_ARRAY(view.arena, int64_t, 1);
    *view.work_left = *shared->work_left;
    return view;
}

Binary make_variant(Optimizer *optimizer, const Optimizer *loaded, const OptimizeOptions *options,
                    Plan *plan, const SpecValue **ignored)
{
    Module source = view_of(optimizer, &loaded->input);
    Copy copy = copy_start(&optimizer->variant, &source, &optimizer->arena, &optimizer->temp);
    *ignored = specialize(&optimizer->variant, options);
    optimizer->running = "specialization";
    Linker linker = {loaded->functions, &optimizer->draft, &optimizer->home, &optimizer->running,
                     0};
    bool prunes = variant_prunes(plan);
    optimizer->is_linking = plan->may_link && variant_can_link(&source, plan);
    if (optimizer->is_linking)
        variant_link(&linker, &copy, plan);
    else
        variant_build(&copy, prunes);
    List per_sample = {0};
    for (uint32_t i = 0; i < loaded->per_sample.count; i++)
        list_push(&optimizer->arena, &per_sample, copy.ids[loaded->per_sample.items[i]]);
    Binary binary = optimizer_transform(optimizer, &optimizer->variant, per_sample, plan, copy.ids);
    /* A job that was stopped halfway still has its dead code. */
    if (!plan->trace || plan->trace->step_limit >= TRACE_ALL_STEPS)
        check_frozen_values(optimizer, &copy, prunes);
    return binary;
}

__attribute__((noinline)) void check_defaults(Optimizer *optimizer, const void *code, size_t size)
{
    Module *m = &optimizer->input;
    optimizer_start_job(optimizer, size);
    module_read_unreviewed(m, &optimizer->arena, &optimizer->temp, code, size);
    prepare_module(m);
    if (check_structure(m).what)
        return;
    Copy copy = copy_start(&optimizer->variant, m, &optimizer->arena, &optimizer->temp);
    specialize(&optimizer->variant, &(OptimizeOptions){.flags = OPTIMIZE_FREEZE});
    variant_build(&copy, false);
    check_frozen_values(optimizer, &copy, false);
}
