#include "steps/work.h"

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

bool work_replace(Work *work, const void *code, size_t size)
{
    char *room = size > work->size ? realloc(work->code, size) : work->code;
    if (!room)
        return work_fail(work, STEPS_FAILED, "out of memory");
    work->code = memcpy(room, code, size);
    work->size = size;
    return true;
}

OptimizeResult work_job(const Work *work, OptimizeOptions options)
{
    const Steps *steps = work->steps;
    /* What is stripped anywhere in the list does not keep the passes from running. */
    for (size_t i = 0; i < steps->count; i++)
        options.flags |= steps->items[i].kind->job_flags;
    options.flags |= steps->validates_after_all ? OPTIMIZE_CHECK_EACH_PASS : 0;
    OptimizeResult result;
    optimize(work->optimizer, work->code, work->size, &options, &result);
    return result;
}

bool work_try(Work *work, OptimizeOptions options, OptimizeResult *result)
{
    *result = work_job(work, options);
    if (result->status == OPTIMIZE_INVALID)
        return work_fail(work, STEPS_INVALID, "%s", result->detail);
    if (result->fallback && work->steps->validates_after_all)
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
