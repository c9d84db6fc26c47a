#include "steps/run.h"

#include "ir/raw_edit.h"
#include "passes/plan.h"
#include "steps/kinds.h"
#include "steps/validation.h"

#include <stdio.h>

static bool validate_module(Work *work, ValidateOptions rules, const char *when)
{
    Message error;
    StepsStatus status =
        work->steps->skips_validation
            ? STEPS_DONE
            : steps_validate(work->optimizer, &rules, work->code, work->size, &error);
    return status == STEPS_DONE || work_fail(work, status, "%s%s", when, error.text);
}

/* The validator may be skipped, or not know the module, and each step needs this much. */
static bool accept_words(Work *work)
{
    RawModule raw = work_module(work);
    if (!raw_looks_like_module(work->code, work->size) || !raw_is_whole(raw)) {
        OptimizeResult result = work_job(work, NO_PASSES);
        return work_fail(work, STEPS_INVALID, "%s",
                         result.status == OPTIMIZE_INVALID ? result.detail
                                                           : "not a well-formed SPIR-V module");
    }
    if (raw_version(raw) > SPIRV_VERSION(NEWEST_MINOR_VERSION))
        return work_fail(work, STEPS_INVALID, "unknown SPIR-V version %u.%u",
                         raw_version(raw) >> 16, raw_minor_version(raw));
    raw_use_native_order(work->code, work->size);
    return true;
}

/* Passes that follow each other share one job. Moves `*next` past them. */
static bool run_passes(Work *work, size_t *next)
{
    const Steps *steps = work->steps;
    char list[MOST_CHOSEN_PASSES * (LONGEST_PASS + 1) + 1];
    size_t length = 0;
    size_t end = *next + MOST_CHOSEN_PASSES;
    for (; *next < end && *next < steps->count && !steps->items[*next].kind->run; ++*next)
        length += snprintf(list + length, sizeof list - length, "%s,", steps->items[*next].value);
    OptimizeOptions options = {.passes = list};
    if (!strstr(list, "legalize-hlsl"))
        return work_optimize(work, options);
    /* The original is no substitute for a legal module. */
    OptimizeResult result;
    return work_try(work, options, &result) &&
           (result.status == OPTIMIZE_OPTIMIZED ||
            work_fail(work, STEPS_FAILED, "cannot honour --legalize-hlsl: %s", result.detail));
}

static const char *name_of(const Step *step)
{
    return step->kind->run ? step->kind->flag + (step->kind->flag[1] == '-' ? 2 : 0) : step->value;
}

/* Moves `*next` past what it has done. */
static bool run_next(Work *work, size_t *next)
{
    const Step *step = &work->steps->items[*next];
    if (!work_print(work, work_module(work), "before", name_of(step)))
        return false;
    work->has_reported = false;
    work->reported_at = work->steps->reports_times ? clock() : 0;
    *next += step->kind->run != NULL;
    if (!(step->kind->run ? step->kind->run(work, step) : run_passes(work, next)))
        return false;
    if (!work->has_reported)
        work_report_time(work, name_of(step));
    return work_validate_after(work, work_module(work), name_of(&work->steps->items[*next - 1]));
}

bool steps_run(Work *work)
{
    const Steps *steps = work->steps;
    if (!accept_words(work) || !validate_module(work, steps_input_rules(steps), ""))
        return false;
    for (size_t next = 0; next < steps->count;)
        if (!run_next(work, &next))
            return false;
    return work_print(work, work_module(work), "after last", "") &&
           (!steps->legalizes ||
            validate_module(work, steps->validation, "not legal after --legalize-hlsl: "));
}
