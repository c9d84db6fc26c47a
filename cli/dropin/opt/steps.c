#include "cli/dropin/opt/steps.h"

#include "ir/grammar.h"
#include "ir/raw_edit.h"
#include "ir/raw_strip.h"
#include "tools/common/alloc.h"
#include "tools/common/text.h"

#include <stdlib.h>
#include <string.h>

#define SPIRV_VERSION(minor) (0x10000U | (minor) << 8)

typedef struct Work {
    const CommandLine *line;
    Input *module;
    const char *name;
    Optimizer *optimizer;
    bool said_unchanged;
} Work;

/* The job only reads and writes, which is enough to dissolve decoration groups. */
static const OptimizeOptions no_passes = {.passes = "compact-ids", .skip = "compact-ids"};

/* What is stripped anywhere on the line does not keep the passes from running. */
static uint32_t flags_for_dropping(const CommandLine *line)
{
    uint32_t flags = 0;
    for (size_t i = 0; i < line->step_count; i++) {
        flags |= line->steps[i].kind == STEP_STRIP_DEBUG ? OPTIMIZE_DROP_DEBUG_SETS : 0;
        flags |= line->steps[i].kind == STEP_STRIP_NON_SEMANTIC ? OPTIMIZE_DROP_NON_SEMANTIC : 0;
    }
    return flags;
}

static OptimizeResult run_job(const Work *work, OptimizeOptions options, bool checks_thoroughly)
{
    options.flags |= checks_thoroughly ? OPTIMIZE_CHECK_EACH_PASS : 0;
    options.flags |= flags_for_dropping(work->line);
    OptimizeResult result;
    optimize(work->optimizer, work->module->bytes, work->module->size, &options, &result);
    return result;
}

static bool check(const Work *work, bool thoroughly, const char *when)
{
    OptimizeResult result = run_job(work, no_passes, thoroughly);
    return result.status != OPTIMIZE_INVALID ||
           text_complain("%s: %s%s", work->name, when, result.detail);
}

static bool accept_input(const Work *work)
{
    const CommandLine *line = work->line;
    if (!check(work, !line->skips_validation, ""))
        return false;
    raw_use_native_order(work->module->bytes, work->module->size);
    RawModule raw = raw_module(work->module->bytes, work->module->size);
    if (!input_is_module(work->module) || !raw_is_whole(raw))
        return text_complain("%s: not a well-formed SPIR-V module", work->name);
    uint32_t version = raw_version(raw);
    if (version > SPIRV_VERSION(NEWEST_MINOR_VERSION))
        return text_complain("%s: unknown SPIR-V version %u.%u", work->name, version >> 16,
                             raw_minor_version(raw));
    const Environment *environment = line->skips_validation ? NULL : line->environment;
    return !environment || version <= SPIRV_VERSION(environment->minor_version) ||
           text_complain("%s: SPIR-V 1.%u is too new for --target-env=%s", work->name,
                         raw_minor_version(raw), environment->name);
}

static bool has_decoration_groups(const Input *module)
{
    RawModule raw = raw_module(module->bytes, module->size);
    FOR_RAW_INSTS (inst, raw)
        if (inst.op == SpvOpDecorationGroup)
            return true;
    return false;
}

static bool check_stripped(const Work *work, StripResult result, const char *when)
{
    if (result == STRIP_DONE)
        return check(work, work->line->validates_after_all, when);
    return text_complain("%s: %s%s", work->name, when,
                         result == STRIP_NO_MEMORY
                             ? "out of memory"
                             : "an instruction that stays uses one that goes");
}

/* A module that is not optimized still does its job. One that keeps what should go may not. */
static bool go_on_unchanged(Work *work, StepKind kind, const char *reason)
{
    Input *module = work->module;
    if (kind == STEP_STRIP_DEBUG)
        return check_stripped(work, raw_strip_debug(module->bytes, &module->size, grammar_knows_op),
                              "cannot honour --strip-debug: ");
    if (kind == STEP_FLATTEN_DECORATIONS)
        return !has_decoration_groups(module) ||
               text_complain("%s: cannot honour --flatten-decorations: %s", work->name, reason);
    if (!work->said_unchanged)
        text_complain("%s: warning: not optimized: %s", work->name, reason);
    work->said_unchanged = true;
    return true;
}

static bool run_optimizer(Work *work, StepKind kind, OptimizeOptions options)
{
    OptimizeResult result = run_job(work, options, work->line->validates_after_all);
    if (result.status == OPTIMIZE_INVALID || (result.fallback && work->line->validates_after_all))
        return text_complain("%s: %s", work->name, result.detail);
    if (result.status == OPTIMIZE_UNCHANGED)
        return go_on_unchanged(work, kind, result.detail);
    free(work->module->bytes);
    *work->module =
        (Input){memcpy(alloc_checked(malloc(result.size)), result.code, result.size), result.size};
    return true;
}

static bool default_pipeline_follows(const CommandLine *line, const Step *step)
{
    while (++step < line->steps + line->step_count)
        if (step->kind == STEP_DEFAULT_PIPELINE)
            return true;
    return false;
}

/* A value that is not allowed does no harm in code that is about to be removed. */
static bool defaults_are_allowed(const Work *work, const Step *step,
                                 char error[OPTIMIZE_REASON_SIZE])
{
    if (optimize_defaults_allowed(work->optimizer, work->module->bytes, work->module->size, error))
        return true;
    return default_pipeline_follows(work->line, step) &&
           run_job(work, (OptimizeOptions){.flags = OPTIMIZE_FREEZE}, false).status ==
               OPTIMIZE_OPTIMIZED;
}

/* A module may come with a default that is only there to be replaced, so that is not our fault. */
static bool set_defaults(const Work *work, const Step *step)
{
    char error[OPTIMIZE_REASON_SIZE];
    bool were_allowed = defaults_are_allowed(work, step, error);
    if (!defaults_set(&step->defaults, work->module, work->name))
        return false;
    return !were_allowed || defaults_are_allowed(work, step, error) ||
           text_complain("%s: " DEFAULTS_FLAG ": %s", work->name, error);
}

static bool freeze(const Work *work, const Step *step)
{
    char error[OPTIMIZE_REASON_SIZE];
    if (!defaults_are_allowed(work, step, error))
        return text_complain("%s: --freeze-spec-const: %s", work->name, error);
    work->module->size = raw_freeze(work->module->bytes, work->module->size);
    return true;
}

static bool run_step(Work *work, const Step *step)
{
    bool checks = work->line->validates_after_all;
    switch (step->kind) {
    case STEP_FLATTEN_DECORATIONS:
        return run_optimizer(work, step->kind, no_passes);
    case STEP_STRIP_DEBUG:
        return run_optimizer(work, step->kind, (OptimizeOptions){.passes = "strip-debug"});
    case STEP_STRIP_NON_SEMANTIC:
        return check_stripped(work,
                              raw_strip_non_semantic(work->module->bytes, &work->module->size),
                              "cannot honour --strip-nonsemantic: ");
    case STEP_SET_DEFAULTS:
        return set_defaults(work, step) &&
               (!checks || check(work, true, "after " DEFAULTS_FLAG ": "));
    case STEP_FREEZE:
        return freeze(work, step) && (!checks || check(work, true, "after --freeze-spec-const: "));
    default:
        return run_optimizer(work, step->kind, (OptimizeOptions){.passes = step->passes});
    }
}

bool steps_run(const CommandLine *line, Input *module, const char *name)
{
    Work work = {.line = line,
                 .module = module,
                 .name = name,
                 .optimizer = alloc_checked(optimizer_create())};
    bool good = accept_input(&work);
    for (size_t i = 0; good && i < line->step_count; i++)
        good = run_step(&work, &line->steps[i]);
    optimizer_destroy(work.optimizer);
    return good;
}
