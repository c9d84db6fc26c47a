/* What opt and get have in common: read each input, process it, write it and report. */
#ifndef SPVCACHE_TOOLS_BATCH_BATCH_H
#define SPVCACHE_TOOLS_BATCH_BATCH_H

#include "clients/lib/spvcache.h"
#include "tools/batch/report.h"
#include "tools/common/input.h"
#include "tools/common/optimizer_settings.h"

typedef struct BatchSettings {
    JobPaths paths;
    OptimizerSettings optimizer;
    unsigned jobs; /* 0 for one per core */
    bool json;
} BatchSettings;

/* One module on its way through one thread. */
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

typedef struct Processor {
    /* Sets the task's outcome and output. Called from several threads at once. */
    void (*process)(void *context, Task *task);
    void *context;
    bool uses_cache;
} Processor;

/* Reads the job's input into the task and finds its --spec values. Returns NULL, or a message for
 * the caller to free. Either way batch_unload must follow. */
char *batch_load(const OptimizerSettings *settings, const Job *job, Task *task);
void batch_unload(Task *task);

/* The outcome of a task that is still loaded, completed for the report. */
Outcome batch_outcome(const Task *task);

/* Files, messages and JSON lines come out the same whatever the number of threads. */
bool batch_run(const BatchSettings *settings, const Processor *processor);

#endif
