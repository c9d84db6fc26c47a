#include "passes/variant_job.h"

#include "ir/check.h"
#include "ir/clone.h"
#include "ir/read.h"
#include "passes/frozen_values.h"
#include "passes/pass.h"
#include "passes/prepare.h"
#include "passes/prepared_whole.h"
#include "passes/specialize.h"
#include "passes/variant.h"
#include "passes/variant_way.h"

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

static Copy start_by_copying(Optimizer *optimizer, const Optimizer *loaded, const Module *source,
                             VariantWay way, const OptimizeOptions *options, Plan *plan,
                             const SpecValue **ignored)
{
    Copy copy = copy_start(&optimizer->variant, source, &optimizer->arena, &optimizer->temp);
    *ignored = specialize(copy.m, options);
    optimizer->running = "specialization";
    Linker linker = {loaded->functions, &optimizer->draft, &optimizer->home, &optimizer->running};
    if (way.has_two_stages)
        variant_link(&linker, &copy, plan);
    else
        variant_build(&copy, way.prunes);
    return copy;
}

/* The passes run on the input. The source is only needed to check the values afterwards. */
static Copy start_in_place(Optimizer *optimizer, const Optimizer *loaded, Module *source,
                           VariantWay way, const OptimizeOptions *options, Plan *plan,
                           const SpecValue **ignored)
{
    Module *m = &optimizer->input;
    FunctionCache *cache = way.has_two_stages && !plan->skipped ? loaded->functions : NULL;
    const PreparedFunction *prepared =
        cache ? function_cache_find(cache, source->function_count) : NULL;
    if (loaded == optimizer)
        module_clone(source, m, m->arena, m->temp);
    else
        module_clone(m, prepared ? &prepared->m : source, source->arena, source->temp);
    if (plan->drops_debug_info)
        m->sites = NULL;
    if (prepared)
        resume_whole(prepared, m, plan);
    else if (way.has_two_stages)
        prepare_whole(m, plan, cache, &optimizer->home, &optimizer->running);
    optimizer->running = NULL;
    *ignored = specialize(m, options);
    return (Copy){.m = m, .source = source};
}

bool variant_can_start_from(const Module *prepared, const Plan *plan)
{
    return !has_debug_info(prepared) || plan->drops_debug_info ||
           variant_way(prepared, plan).copies;
}

Binary make_variant(Optimizer *optimizer, const Optimizer *loaded, const OptimizeOptions *options,
                    Plan *plan, const SpecValue **ignored)
{
    Module source = view_of(optimizer, &loaded->input);
    VariantWay way = variant_way(&source, plan);
    optimizer->is_linking = way.has_two_stages;
    Copy copy = way.copies
                    ? start_by_copying(optimizer, loaded, &source, way, options, plan, ignored)
                    : start_in_place(optimizer, loaded, &source, way, options, plan, ignored);
    List per_sample = {0};
    for (uint32_t i = 0; i < loaded->per_sample.count; i++)
        list_push(&optimizer->arena, &per_sample, copy_of(&copy, loaded->per_sample.items[i]));
    Binary binary = optimizer_transform(optimizer, copy.m, per_sample, plan, copy.ids);
    /* A job that was stopped halfway still has its dead code. */
    if (!plan->trace || plan->trace->step_limit >= TRACE_ALL_STEPS)
        check_frozen_values(optimizer, &copy, way.prunes);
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
