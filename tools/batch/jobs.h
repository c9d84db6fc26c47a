/* The work of one run: a job for each input module, in the order of the report. */
#ifndef SPVCACHE_TOOLS_BATCH_JOBS_H
#define SPVCACHE_TOOLS_BATCH_JOBS_H

#include "tools/common/input.h"

#include <stddef.h>
#include <sys/stat.h>

/* The files and folders to read, and where their results go, if anywhere. */
typedef struct JobPaths {
    const char *const *inputs;
    size_t count;
    const char *output;
    const char *out_dir;
} JobPaths;

typedef struct Job {
    char *input;
    char *output;     /* NULL if the result is not written */
    char *error;      /* why the job cannot be done, if that is known before it starts */
    Input kept;       /* the input, if it has been read already and cannot be again */
    struct stat file; /* the input's, if the search of a folder has found it; else zeros */
} Job;

typedef struct JobList {
    Job *jobs;
    size_t count;
    size_t skipped; /* files in folders that are not shaders */
} JobList;

/*
 * Lists the modules that the paths name, folders in the order of their names' bytes. The list is
 * complete before anything is written, so a run never takes its own output for input. `is_wanted`
 * may take further regular files in folders, or be NULL.
 */
JobList jobs_collect(const JobPaths *paths, bool (*is_wanted)(const char *path));

Job *jobs_add(JobList *list, const char *input);

void job_release(Job *job);
void jobs_release(JobList *list);

#endif
