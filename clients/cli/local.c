/* Runs the optimizer on a task, and times it. */
#include "clients/cli/local.h"

#include "clients/cli/alloc.h"
#include "clients/cli/progress.h"

void local_process(void *context, Task *task)
{
    (void)context;
    if (!task->optimizer)
        task->optimizer = alloc_checked(optimizer_create());
    OptimizeOptions options = options_for_optimizer(task->options, &task->values);
    OptimizeResult result;
    double started = progress_clock();
    optimize(task->optimizer, task->input.bytes, task->input.size, &options, &result);
    task->output = result.code;
    task->outcome = (Outcome){
        .status = result.status,
        .seconds = progress_clock() - started,
        .reason = result.reason[0] != '\0' ? alloc_format("%s", result.reason) : NULL,
        .out_bytes = result.size,
        .fallback = result.fallback,
    };
}
