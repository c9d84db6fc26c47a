#include "steps/kinds.h"

#include "ir/grammar.h"
#include "ir/raw_edit.h"
#include "ir/raw_strip.h"
#include "steps/defaults.h"
#include "steps/sampled_images.h"
#include "steps/work.h"

static bool run_default_pipeline(Work *work, const Step *step)
{
    (void)step;
    return work_optimize(work, (OptimizeOptions){0});
}

static bool run_size_pipeline(Work *work, const Step *step)
{
    (void)step;
    return work_optimize(work, (OptimizeOptions){.flags = OPTIMIZE_FOR_SIZE});
}

static bool has_decoration_groups(const Work *work)
{
    FOR_RAW_INSTS (inst, work_module(work))
        if (inst.op == SpvOpDecorationGroup)
            return true;
    return false;
}

/* Reading and writing is enough to dissolve them. */
static bool flatten_decorations(Work *work, const Step *step)
{
    OptimizeResult result;
    if (!work_try(work, NO_PASSES, &result))
        return false;
    return result.status == OPTIMIZE_OPTIMIZED || !has_decoration_groups(work) ||
           work_fail(work, STEPS_FAILED, "cannot honour %s: %s", step->kind->flag, result.detail);
}

static bool finish_stripping(Work *work, const Step *step, StripResult result)
{
    return result == STRIP_DONE ||
           work_fail(work, STEPS_FAILED, "cannot honour %s: %s", step->kind->flag,
                     result == STRIP_NO_MEMORY ? "out of memory"
                                               : "an instruction that stays uses one that goes");
}

/* A module that is not optimized still does its job. One that keeps what should go may not. */
static bool strip_debug(Work *work, const Step *step)
{
    OptimizeResult result;
    if (!work_try(work, (OptimizeOptions){.passes = "strip-debug"}, &result))
        return false;
    return result.status == OPTIMIZE_OPTIMIZED ||
           finish_stripping(work, step, raw_strip_debug(work->code, &work->size, grammar_knows_op));
}

static bool strip_non_semantic(Work *work, const Step *step)
{
    return finish_stripping(work, step, raw_strip_non_semantic(work->code, &work->size));
}

static bool remove_dont_inline(Work *work, const Step *step)
{
    (void)step;
    raw_remove_dont_inline(work->code, work->size);
    return true;
}

// clang-format off
const StepKind step_kinds[] = {
    {"-O", "run the default pipeline",
     .run = run_default_pipeline, .removes_dead_code = true},

    {"-Os", "aim at the fewest bytes",
     .run = run_size_pipeline, .removes_dead_code = true},

    {DEFAULTS_FLAG, "set defaults, given as \"ID:VALUE ID:VALUE\"",
     .run = defaults_set, .value_name = "PAIRS", .check_value = defaults_check},

    {"--freeze-spec-const", "make specialization constants plain constants",
     .run = defaults_freeze},

    {"--strip-debug", "remove names, source text and lines",
     .run = strip_debug, .job_flags = OPTIMIZE_DROP_DEBUG_SETS},

    {"--strip-nonsemantic", "remove reflection data and NonSemantic instructions",
     .run = strip_non_semantic, .job_flags = OPTIMIZE_DROP_NON_SEMANTIC},

    {"--strip-reflect", "the same as --strip-nonsemantic",
     .run = strip_non_semantic, .job_flags = OPTIMIZE_DROP_NON_SEMANTIC},

    {SAMPLED_IMAGES_FLAG, "join images and samplers, at \"SET:BINDING SET:BINDING\"",
     .run = sampled_images_convert, .value_name = "PAIRS", .check_value = sampled_images_check},

    {"--flatten-decorations", "turn decoration groups into plain decorations",
     .run = flatten_decorations},

    {"--remove-dont-inline", "let later passes inline functions marked DontInline",
     .run = remove_dont_inline},

    {"--eliminate-local-multi-store", "the same as --ssa-rewrite",
     .pass = "ssa-rewrite"},

    {"--eliminate-local-single-store", "the same as --ssa-rewrite",
     .pass = "ssa-rewrite"},

    {"--scalar-replacement", "the same as --scalar-replacement=100",
     .pass = "scalar-replacement=100"},

    {0},
};
// clang-format on
