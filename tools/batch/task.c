#include "tools/batch/task.h"

#include "clients/lib/unmet.h"
#include "tools/common/alloc.h"
#include "tools/common/progress.h"

#include <endian.h>
#include <stdlib.h>

char *task_load(const OptimizerSettings *settings, const Job *job, Task *task)
{
    task->settings = settings;
    task->input = job->kept.bytes ? input_copy(job->kept.bytes, job->kept.size) : (Input){0};
    if (job->error)
        return alloc_format("%s", job->error);
    char *error = job->kept.bytes ? NULL : input_read(job->input, &task->input);
    return error ? error : spec_resolve(&settings->spec, &task->input, &task->values);
}

void task_unload(Task *task)
{
    spec_release(&task->values);
    spvcache_release(&task->reply);
    free(task->input.bytes);
}

void task_take_result(Task *task, const OptimizeResult *result, double seconds)
{
    task->output = result->code;
    task->outcome = (Outcome){
        .status = result->status,
        .seconds = seconds,
        .reason = result->detail[0] != '\0' ? alloc_format("%s", result->detail) : NULL,
        .out_bytes = result->size,
        .fallback = result->fallback,
    };
}

static void run_optimizer(Task *task, const OptimizeOptions *options)
{
    if (!task->optimizer)
        task->optimizer = alloc_checked(optimizer_create());
    OptimizeResult result;
    double started = progress_clock();
    optimize(task->optimizer, task->input.bytes, task->input.size, options, &result);
    task_take_result(task, &result, progress_clock() - started);
}

void task_optimize(Task *task)
{
    OptimizeOptions options = optimizer_settings_apply(task->settings, &task->values);
    run_optimizer(task, &options);
}

void task_check(Task *task)
{
    OptimizeOptions options = optimizer_settings_apply(task->settings, &task->values);
    options.passes = "compact-ids"; /* which the writer does; an empty list would mean all */
    run_optimizer(task, &options);
}

void task_fail_if_unmet(Task *task)
{
    Outcome *outcome = &task->outcome;
    if (outcome->status != OPTIMIZE_UNCHANGED)
        return;
    SpvcacheSpecialization specialization = task_specialization(&task->values);
    SpvcacheRequest request = task_request(task, &specialization);
    char reason[UNMET_REASON_SIZE] = "";
    snprintf(reason, sizeof reason, "%s", outcome->reason ? outcome->reason : "");
    if (unmet_request(&request, reason)) {
        free(outcome->reason);
        outcome->reason = alloc_format("%s", reason);
        outcome->status = OPTIMIZE_INVALID;
    }
    free((void *)specialization.entries);
}

Outcome task_outcome(const Task *task)
{
    Outcome outcome = task->outcome;
    outcome.in_bytes = task->input.size;
    if (outcome.status == OPTIMIZE_INVALID)
        outcome.out_bytes = 0;
    else if (task->values.warning)
        outcome.warning = alloc_format("%s", task->values.warning);
    return outcome;
}

SpvcacheRequest task_request(const Task *task, const SpvcacheSpecialization *specialization)
{
    const OptimizerSettings *settings = task->settings;
    return (SpvcacheRequest){
        .struct_size = sizeof(SpvcacheRequest),
        .code = task->input.bytes,
        .size = task->input.size,
        .passes = settings->passes,
        .skip = settings->skip,
        .flags = (settings->freeze ? SPVCACHE_FREEZE : 0) |
                 (settings->strip_debug ? SPVCACHE_STRIP_DEBUG : 0) |
                 (settings->keep_debug ? SPVCACHE_KEEP_DEBUG : 0) |
                 (settings->for_driver ? SPVCACHE_FOR_DRIVER : 0) |
                 (settings->for_size ? SPVCACHE_FOR_SIZE : 0),
        .specialization = specialization,
        .entry = settings->entry,
    };
}

SpvcacheSpecialization task_specialization(const SpecValues *values)
{
    SpvcacheMapEntry *entries = alloc_array(values->count, sizeof *entries);
    for (size_t i = 0; i < values->count; i++) {
        const SpecValue *value = &values->items[i];
        size_t padding = BYTE_ORDER == BIG_ENDIAN ? sizeof value->bits - value->size : 0;
        size_t offset = i * sizeof *value + offsetof(SpecValue, bits) + padding;
        entries[i] = (SpvcacheMapEntry){value->id, (uint32_t)offset, value->size};
    }
    return (SpvcacheSpecialization){(uint32_t)values->count, entries,
                                    values->count * sizeof *values->items, values->items};
}
