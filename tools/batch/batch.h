/* What opt and get have in common: read each input, process it, write it and report. */
#ifndef SPVCACHE_TOOLS_BATCH_BATCH_H
#define SPVCACHE_TOOLS_BATCH_BATCH_H

#include "tools/batch/remote.h"

typedef struct BatchSettings {
    JobPaths paths;
    OptimizerSettings optimizer;
    unsigned jobs; /* 0 for one per core */
    bool json;
    bool links; /* the inputs are the stages of one pipeline */
} BatchSettings;

/*
 * With no `remote`, the optimizer runs in this process. Files, messages and JSON lines come out the
 * same whatever the number of threads.
 */
bool batch_run(const BatchSettings *settings, Remote *remote);

#endif
