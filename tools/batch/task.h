/* One module on its way through one thread. */
#ifndef SPVCACHE_TOOLS_BATCH_TASK_H
#define SPVCACHE_TOOLS_BATCH_TASK_H

#include "clients/lib/spvcache.h"
#include "tools/batch/report.h"
#include "tools/common/optimizer_settings.h"

typedef struct Task {
    const OptimizerSettings *settings;
    Input input;
    SpecValues values;
    Outcome outcome;
    const void *output; /* of outcome.out_bytes bytes */
    /* These own the output. The thread keeps them from one module to the next. */
    Optimizer *optimizer;
    SpvcacheResult reply;
} Task;

/*
 * Reads the job's input into the task and finds its --spec values. Returns NULL, or a message for
 * the caller to free. Either way task_unload must follow.
 */
char *task_load(const OptimizerSettings *settings, const Job *job, Task *task);
void task_unload(Task *task);

/* These set the outcome and the output. task_check runs no pass, and so only finds invalid input.
 */
void task_optimize(Task *task);
void task_check(Task *task);
void task_take_result(Task *task, const OptimizeResult *result, double seconds);

/* The original is no result if it still has what was to be stripped, frozen or dropped. */
void task_fail_if_unmet(Task *task);

/* The outcome of a task that is still loaded, completed for the report. */
Outcome task_outcome(const Task *task);

/* The task as libspvcache takes it. The request points to the arguments. */
SpvcacheRequest task_request(const Task *task, const SpvcacheSpecialization *specialization);

/* The data is the list of values itself. The caller frees the entries. */
SpvcacheSpecialization task_specialization(const SpecValues *values);

#endif
