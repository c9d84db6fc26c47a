/* Finds jobs that would spoil one another's files, before any of them runs. */
#ifndef SPVCACHE_TOOLS_BATCH_CLASHES_H
#define SPVCACHE_TOOLS_BATCH_CLASHES_H

#include "tools/batch/jobs.h"

/*
 * Sets the error of each job whose output is another job's input or output, and drops a job that
 * only repeats an earlier one. What is left gives the same files in any order.
 */
void clashes_resolve(JobList *list);

#endif
