#include "steps/work.h"

#include "passes/trace.h"
#include "steps/disassemble.h"
#include "steps/validation.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool work_fail(Work *work, StepsStatus status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(work->message.text, sizeof work->message.text, format, arguments);
    va_end(arguments);
    work->status = status;
    return false;
}

void work_warn(const Work *work, const char *format, ...)
{
    Message warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.text, sizeof warning.text, format, arguments);
    va_end(arguments);
    work->listener.warn(work->listener.context, warning.text);
}

bool work_print(Work *work, RawModule module, const char *when, const char *pass)
{
    if (!work->steps->prints_all)
        return true;
    char heading[128];
    snprintf(heading, sizeof heading, "IR %s pass%s%s", when, *pass ? " " : "", pass);
    char *text = disassemble(module, heading);
    if (!text)
        return work_fail(work, STEPS_FAILED, "out of memory");
    work->listener.print(work->listener.context, text);
    free(text);
    return true;
}

bool work_validate_after(Work *work, RawModule module, const char *pass)
{
    if (!work->steps->validates_after_all)
        return true;
    Message error;
    ValidateOptions rules = steps_input_rules(work->steps);
    return steps_validate(work->optimizer, &rules, module.bytes,
                          module.word_count * sizeof(uint32_t), &error) == STEPS_DONE ||
           work_fail(work, STEPS_FAILED, "after %s: %s", pass, error.text);
}

void work_report_time(Work *work, const char *pass)
{
    if (!work->steps->reports_times)
        return;
    char line[128];
    double seconds = (double)(clock() - work->reported_at) / CLOCKS_PER_SEC;
    snprintf(line, sizeof line, "%-36.64s %8.0f us\n", pass, seconds * 1e6);
    work->listener.print(work->listener.context, line);
    work->reported_at = clock();
}

bool work_replace(Work *work, const void *code, size_t size)
{
    char *room = size >= work->size ? realloc(work->code, size + 1) : work->code;
    if (!room)
        return work_fail(work, STEPS_FAILED, "out of memory");
    work->code = memcpy(room, code, size);
    work->size = size;
    return true;
}

static OptimizeResult run_job(const Work *work, OptimizeOptions options, Trace *trace)
{
    /* What is stripped anywhere in the list does not keep the passes from running. */
    for (size_t i = 0; i < work->steps->count; i++)
        options.flags |= work->steps->items[i].kind->job_flags;
    options.flags |= (work->steps->preserves_bindings ? OPTIMIZE_PRESERVE_BINDINGS : 0) |
                     (work->steps->preserves_interface ? OPTIMIZE_PRESERVE_INTERFACE : 0);
    OptimizeResult result;
    optimize_traced(work->optimizer, work->code, work->size, &options, trace, &result);
    return result;
}

OptimizeResult work_job(const Work *work, OptimizeOptions options)
{
    return run_job(work, options, NULL);
}

static const char *first_name(PassSet passes)
{
    const char *name = "";
    const char *summary = NULL;
    optimizer_pass_info(pass_set_first(passes), &name, &summary);
    return name;
}

static void report_stage(void *work, TraceStage stage, PassSet passes, const Module *m)
{
    (void)m;
    if (stage != TRACE_SPECIALIZE)
        work_report_time(work, stage == TRACE_READ ? "(read)" : first_name(passes));
}

/* Validating takes the memory that the result is in. */
static bool watch_result(Work *work, OptimizeResult result, const char *last, const char *next)
{
    if (result.status != OPTIMIZE_OPTIMIZED)
        return !result.fallback || !work->steps->validates_after_all ||
               work_fail(work, STEPS_FAILED, "after %s: %s", last, result.detail);
    void *copy = malloc(result.size);
    if (!copy)
        return work_fail(work, STEPS_FAILED, "out of memory");
    RawModule module = raw_module(memcpy(copy, result.code, result.size), result.size);
    bool good = work_print(work, module, "before", next) && work_validate_after(work, module, last);
    free(copy);
    return good;
}

/* Only a finished job gives a valid module, so the job is run anew up to each of its passes. */
static bool watch_passes(Work *work, OptimizeOptions options)
{
    Trace whole = {.step_limit = TRACE_ALL_STEPS};
    run_job(work, options, &whole);
    for (uint32_t done = 1; done < whole.step_count; done++)
        if (!watch_result(work, run_job(work, options, &(Trace){.step_limit = done}),
                          first_name(whole.steps[done - 1]), first_name(whole.steps[done])))
            return false;
    return true;
}

static OptimizeResult run_timed_job(Work *work, OptimizeOptions options)
{
    Trace trace = {.step_limit = TRACE_ALL_STEPS, .observe = report_stage, .context = work};
    work->reported_at = clock();
    OptimizeResult result = run_job(work, options, &trace);
    work_report_time(work, "(write)");
    work->has_reported = true;
    return result;
}

bool work_try(Work *work, OptimizeOptions options, OptimizeResult *result)
{
    const Steps *steps = work->steps;
    if ((steps->prints_all || steps->validates_after_all) && !watch_passes(work, options))
        return false;
    *result = steps->reports_times ? run_timed_job(work, options) : work_job(work, options);
    if (result->status == OPTIMIZE_INVALID && steps->skips_validation)
        return work_fail(work, STEPS_INVALID, "%s", result->detail);
    /* The validator has the last word, and its flags allow more than the passes take. */
    if (result->status == OPTIMIZE_INVALID)
        result->status = OPTIMIZE_UNCHANGED;
    if (result->fallback && steps->validates_after_all)
        return work_fail(work, STEPS_FAILED, "%s", result->detail);
    return result->status == OPTIMIZE_UNCHANGED || work_replace(work, result->code, result->size);
}

bool work_optimize(Work *work, OptimizeOptions options)
{
    OptimizeResult result;
    if (!work_try(work, options, &result))
        return false;
    if (result.status == OPTIMIZE_UNCHANGED && work->status == STEPS_DONE) {
        work->status = STEPS_DECLINED;
        message_set(&work->message, "%s", result.detail);
        work_warn(work, "not optimized: %s", result.detail);
    }
    return true;
}
