/* Compares the canonical paths that jobs read and write. */
#include "tools/batch/clashes.h"

#include "tools/common/alloc.h"
#include "tools/common/path.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A job's use of a file. */
typedef struct Claim {
    char *path; /* canonical */
    const Job *job;
} Claim;

/* Two claims for each job, and search trees of the first claim on each path. */
typedef struct Claims {
    const Job *jobs;
    Claim *reads;
    Claim *writes;
    void *readers;
    void *writers;
} Claims;

static int compare_claims(const void *first, const void *second)
{
    return strcmp(((const Claim *)first)->path, ((const Claim *)second)->path);
}

static const Job *find_first(void *const *tree, const Claim *claim)
{
    const Claim *const *found = tfind(claim, tree, compare_claims);
    return found ? (*found)->job : NULL;
}

static void stake(void **tree, Claim *claim, const Job *job, const char *path)
{
    *claim = (Claim){path_canonical(path), job};
    alloc_checked(tsearch(claim, tree, compare_claims));
}

/* The job that writes a file where this output needs a folder. */
static const Job *find_file_in_the_way(const Claims *claims, const Claim *output)
{
    Claim folder = {.path = alloc_format("%s", output->path)};
    const Job *found = NULL;
    for (char *slash = NULL; !found && (slash = strrchr(folder.path, '/'));) {
        *slash = '\0';
        found = find_first(&claims->writers, &folder);
    }
    free(folder.path);
    return found;
}

/* Sets the job's error on a clash. Returns false if the job is a mere repeat. */
static bool judge(const Claims *claims, Job *job)
{
    const Claim *input = &claims->reads[job - claims->jobs];
    const Claim *output = &claims->writes[job - claims->jobs];

    const Job *writer = find_first(&claims->writers, output);
    if (writer != job && compare_claims(input, &claims->reads[writer - claims->jobs]) == 0)
        return false;
    if (writer == job)
        writer = find_file_in_the_way(claims, output);
    const Job *reader = find_first(&claims->readers, output);

    if (reader && compare_claims(input, output) != 0)
        job->error = alloc_format("its output would replace the input %s", reader->input);
    else if (writer)
        job->error =
            alloc_format("its output %s clashes with that of %s", job->output, writer->input);
    return true;
}

static void keep_claim(void *claim)
{
    (void)claim;
}

static void drop_repeats(JobList *list, const bool *repeats)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (repeats[i])
            job_release(&list->jobs[i]);
        else
            list->jobs[kept++] = list->jobs[i];
    }
    list->count = kept;
}

void clashes_resolve(JobList *list)
{
    size_t count = list->count;
    if (count < 2)
        return;
    Claims claims = {list->jobs, alloc_array(count, sizeof(Claim)),
                     alloc_array(count, sizeof(Claim)), NULL, NULL};
    for (size_t i = 0; i < count; i++) {
        const Job *job = &list->jobs[i];
        if (!job->output || access(job->input, F_OK) != 0)
            continue;
        stake(&claims.readers, &claims.reads[i], job, job->input);
        /* A job without a readable input writes nothing, and so takes nobody's output. */
        if (access(job->input, R_OK) == 0)
            stake(&claims.writers, &claims.writes[i], job, job->output);
    }
    bool *repeats = alloc_array(count, sizeof *repeats);
    for (size_t i = 0; i < count; i++)
        repeats[i] = claims.writes[i].job && !judge(&claims, &list->jobs[i]);
    drop_repeats(list, repeats);
    free(repeats);

    tdestroy(claims.readers, keep_claim);
    tdestroy(claims.writers, keep_claim);
    for (size_t i = 0; i < count; i++) {
        free(claims.reads[i].path);
        free(claims.writes[i].path);
    }
    free(claims.reads);
    free(claims.writes);
}
