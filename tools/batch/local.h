/* Processes a module in this process. */
#ifndef SPVCACHE_TOOLS_BATCH_LOCAL_H
#define SPVCACHE_TOOLS_BATCH_LOCAL_H

#include "tools/batch/batch.h"

/* A Processor's function. It needs no context. */
void local_process(void *context, Task *task);

/* Sets the task's outcome and output. */
void local_take_result(Task *task, const OptimizeResult *result, double seconds);

/* Finds out whether the task is invalid, without running a pass. */
void local_check(Task *task);

#endif
