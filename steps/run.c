#include "steps/run.h"

#include "ir/raw_edit.h"
#include "passes/plan.h"
#include "steps/kinds.h"

#include <stdio.h>

#define SPIRV_VERSION(minor) (0x10000U | (minor) << 8)

static bool check(Work *work, bool thoroughly)
{
    OptimizeOptions options = NO_PASSES;
    options.flags = thoroughly ? OPTIMIZE_CHECK_EACH_PASS : 0;
    OptimizeResult result = work_job(work, options);
    return result.status != OPTIMIZE_INVALID || work_fail(work, STEPS_INVALID, "%s", result.detail);
}

static bool accept_input(Work *work)
{
    const Steps *steps = work->steps;
    if (!check(work, !steps->skips_validation))
        return false;
    raw_use_native_order(work->code, work->size);
    RawModule raw = work_module(work);
    if (!raw_looks_like_module(work->code, work->size) || !raw_is_whole(raw))
        return work_fail(work, STEPS_INVALID, "not a well-formed SPIR-V module");
    uint32_t version = raw_version(raw);
    if (version > SPIRV_VERSION(NEWEST_MINOR_VERSION))
        return work_fail(work, STEPS_INVALID, "unknown SPIR-V version %u.%u", version >> 16,
                         raw_minor_version(raw));
    const Environment *environment = steps->skips_validation ? NULL : steps->environment;
    return !environment || version <= SPIRV_VERSION(environment->minor_version) ||
           work_fail(work, STEPS_INVALID, "SPIR-V 1.%u is too new for --target-env=%s",
                     raw_minor_version(raw), environment->name);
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
    return work_optimize(work, (OptimizeOptions){.passes = list});
}

bool steps_run(Work *work)
{
    const Steps *steps = work->steps;
    bool good = accept_input(work);
    for (size_t next = 0; good && next < steps->count;) {
        const Step *step = &steps->items[next];
        if (step->kind->run) {
            good = step->kind->run(work, step);
            next++;
        } else {
            good = run_passes(work, &next);
        }
        good = good && (!steps->validates_after_all || check(work, true));
    }
    return good;
}
