/* Runs the optimizer on a task, and times it. */
#include "tools/batch/local.h"

#include "tools/common/alloc.h"
#include "tools/common/progress.h"

void local_take_result(Task *task, const OptimizeResult *result, double seconds)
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
    local_take_result(task, &result, progress_clock() - started);
}

void local_process(void *context, Task *task)
{
    (void)context;
    OptimizeOptions options = optimizer_settings_apply(task->settings, &task->values);
    run_optimizer(task, &options);
}

void local_check(Task *task)
{
    OptimizeOptions options = optimizer_settings_apply(task->settings, &task->values);
    options.passes = "compact-ids"; /* which the writer does; an empty list would mean all */
    run_optimizer(task, &options);
}
