/* opt --link: the jobs are the stages of one pipeline. */
#ifndef SPVCACHE_TOOLS_BATCH_LINKED_H
#define SPVCACHE_TOOLS_BATCH_LINKED_H

#include "tools/batch/task.h"

/* Writes nothing unless all stages are good and fit together. Gives each job an outcome. */
void linked_run(const JobList *list, const OptimizerSettings *settings, const char *out_dir,
                Outcome *outcomes);

#endif
