#include "clients/embed/arguments.h"

#include "clients/embed/result.h"
#include "steps/flags.h"
#include "steps/run.h"
#include "steps/validation.h"

#include <stdlib.h>

bool arguments_replace_job(const Steps *steps)
{
    return steps->count || steps->validates_after_all || steps->prints_all || steps->reports_times;
}

bool arguments_read(const SpvcacheOptRequest *request, Steps *steps, Message *error)
{
    size_t count = request->argument_count;
    *steps = (Steps){0};
    if (request->target_env && !steps_read_environment(steps, request->target_env, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!request->arguments || !request->arguments[i])
            return message_set(error, "argument %u is NULL", (unsigned)i);
    for (size_t i = 0, taken = 0; i < count; i += taken)
        if (!(taken = steps_read_flag(steps, request->arguments + i, count - i, error)))
            return false;
    bool has_job = request->passes || request->skip || request->specialization || request->entry ||
                   request->stage || request->flags;
    return !has_job || !arguments_replace_job(steps) ||
           message_set(error, "the arguments say what to do, so the request's passes, skip, "
                              "specialization, entry, stage and flags must be zero");
}

static void conclude_failure(SpvcacheOptResult *result, StepsStatus status, const Message *error)
{
    conclude(result, status == STEPS_INVALID ? SPVCACHE_OPT_INVALID : SPVCACHE_OPT_FAILED,
             error->text);
}

bool arguments_validate(Optimizer *optimizer, const Steps *steps, SpvcacheOptResult *result)
{
    Message error;
    ValidateOptions rules = steps_input_rules(steps);
    StepsStatus status = steps_validate(optimizer, &rules, result->code, result->size, &error);
    if (status != STEPS_DONE)
        conclude_failure(result, status, &error);
    return status == STEPS_DONE;
}

typedef struct Call {
    const SpvcacheOptRequest *request;
    SpvcacheOptResult *result;
} Call;

static void warn(void *context, const char *text)
{
    const Call *call = context;
    conclude(call->result, SPVCACHE_OPT_OPTIMIZED, text);
    tell(call->request, SPVCACHE_OPT_LEVEL_WARNING, text);
}

static void print(void *context, const char *lines)
{
    tell(((const Call *)context)->request, SPVCACHE_OPT_LEVEL_REPORT, lines);
}

void arguments_run(Optimizer *optimizer, const SpvcacheOptRequest *request, const Steps *steps,
                   SpvcacheOptResult *result)
{
    Call call = {request, result};
    Work work = {.steps = steps, .optimizer = optimizer, .listener = {warn, print, &call}};
    if (!work_replace(&work, result->code, result->size) || !steps_run(&work)) {
        conclude_failure(result, work.status, &work.message);
    } else if (work.status == STEPS_DECLINED && work.size == result->size &&
               memcmp(work.code, result->code, work.size) == 0) {
        conclude(result, SPVCACHE_OPT_UNCHANGED, work.message.text);
    } else {
        result->code = result->storage = work.code;
        result->size = work.size;
        return;
    }
    free(work.code);
}
