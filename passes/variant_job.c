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
#include "passes/variant_link.h"

/* This may change the variant, so it comes after writing. */
static void check_frozen_values(Optimizer *optimizer, const Copy *copy, const RestrictedUses *uses,
                                bool is_folded)
{
    if (!has_restricted_uses(uses))
        return;
    if (!is_folded)
        intern_globals(&(Job){.m = copy->m, .active = PASS_SET(PASS_FOLD_SPEC_CONSTANTS)});
    optimizer->running = NULL; /* what it finds is the caller's fault */
    frozen_values_check(copy, uses);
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

typedef struct VariantJob {
    Optimizer *optimizer;
    const Optimizer *loaded;
    const OptimizeOptions *options;
    const Plan *plan;
    Module source;
    VariantWay way;
    Carried carried; /* from the first stage */
    const SpecValue *ignored;
} VariantJob;

static Copy start_by_copying(VariantJob *job)
{
    Optimizer *optimizer = job->optimizer;
    Copy copy = copy_start(&optimizer->variant, &job->source, &optimizer->arena, &optimizer->temp);
    job->ignored = specialize(copy.m, job->options);
    optimizer->running = "specialization";
    Linker linker = {job->loaded->functions, &optimizer->draft, &optimizer->home,
                     &optimizer->running};
    if (job->way.has_two_stages)
        variant_link(&linker, &copy, job->plan);
    else
        variant_build(&copy, job->way.prunes);
    return copy;
}

/* The passes run on the input itself, unless it is shared. */
static Copy start_in_place(VariantJob *job)
{
    Optimizer *optimizer = job->optimizer;
    Module *m = &optimizer->input, *source = &job->source;
    bool is_usual = job->way.has_two_stages && !job->plan->skipped;
    FunctionCache *cache = is_usual ? job->loaded->functions : NULL;
    if (job->plan->drops_debug_info)
        m->sites = source->sites = NULL;
    const PreparedFunction *prepared =
        cache ? function_cache_find(cache, whole_module_index(source)) : NULL;
    if (job->loaded != optimizer) {
        const Module *shared = prepared ? &prepared->m : source;
        module_clone(m, shared, source->arena, source->temp);
        if (has_debug_info(shared))
            module_clone_debug_info(m, shared);
    } else if (has_restricted_uses(&optimizer->survey.restricted)) {
        module_clone(source, m, m->arena, m->temp); /* to check the values against */
    }
    if (prepared)
        job->carried = resume_whole(prepared, m->arena);
    else if (job->way.has_two_stages)
        prepare_whole(m, job->plan, cache, &optimizer->home, &optimizer->running);
    optimizer->running = NULL;
    job->ignored = specialize(m, job->options);
    return (Copy){.m = m, .source = source};
}

Binary make_variant(Optimizer *optimizer, const Optimizer *loaded, const OptimizeOptions *options,
                    Plan *plan, const SpecValue **ignored)
{
    if (loaded == optimizer)
        optimizer->survey = variant_survey(&optimizer->input);
    VariantJob job = {optimizer,
                      loaded,
                      options,
                      plan,
                      view_of(optimizer, &loaded->input),
                      .way = variant_way(&loaded->survey, plan)};
    optimizer->is_linking = job.way.has_two_stages;
    plan->stage = job.way.has_two_stages ? SECOND_STAGE : ONLY_STAGE;
    plan->carried = job.way.has_two_stages ? &job.carried : NULL;
    Copy copy = job.way.copies ? start_by_copying(&job) : start_in_place(&job);
    *ignored = job.ignored;
    List per_sample = {0};
    for (uint32_t i = 0; i < loaded->per_sample.count; i++)
        list_push(&optimizer->arena, &per_sample, copy_of(&copy, loaded->per_sample.items[i]));
    Binary binary = optimizer_transform(optimizer, copy.m, per_sample, plan, copy.ids);
    plan->carried = NULL;
    /* A job that was stopped halfway still has its dead code. */
    if (!plan->trace || plan->trace->step_limit >= TRACE_ALL_STEPS)
        check_frozen_values(optimizer, &copy, &loaded->survey.restricted, job.way.prunes);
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
    RestrictedUses uses = frozen_values_find_uses(m);
    check_frozen_values(optimizer, &copy, &uses, false);
}
