/* Compares the files that jobs read and write, by the hashes of their canonical paths. */
#include "tools/batch/clashes.h"

#include "base/hash.h"
#include "tools/common/alloc.h"
#include "tools/common/index.h"
#include "tools/common/path.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Files {
    uint64_t input;
    char *output; /* NULL if the job writes nothing */
    bool is_repeat;
} Files;

static uint64_t hash_of(const char *path)
{
    return hash_bytes(0, path, strlen(path));
}

/* Resolving a path takes a system call for each of its names, and neighbours share a folder. */
typedef struct LastFolder {
    char *path;
    char *canonical;
} LastFolder;

static void forget_folder(LastFolder *last)
{
    free(last->path);
    free(last->canonical);
}

static char *canonical_path(LastFolder *last, const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return path_canonical(path);
    char *folder = path_parent(path);
    if (last->path && strcmp(last->path, folder) == 0) {
        free(folder);
    } else {
        forget_folder(last);
        *last = (LastFolder){folder, path_canonical(folder)};
    }
    return path_join(last->canonical, path_name(path));
}

typedef struct Users {
    Index first_jobs; /* leads from a file to the first job that uses it so */
    LastFolder last;
} Users;

static void release_users(Users *users)
{
    index_free(&users->first_jobs);
    forget_folder(&users->last);
}

static Files note_files(const Job *job, size_t number, Users *readers, Users *writers)
{
    bool is_readable = job->output && access(job->input, R_OK) == 0;
    if (!job->output || (!is_readable && access(job->input, F_OK) != 0))
        return (Files){0};
    char *input = canonical_path(&readers->last, job->input);
    Files files = {.input = hash_of(input)};
    free(input);
    index_add(&readers->first_jobs, files.input, number);
    /* A job without a readable input writes nothing, and so takes nobody's output. */
    if (is_readable) {
        files.output = canonical_path(&writers->last, job->output);
        index_add(&writers->first_jobs, hash_of(files.output), number);
    }
    return files;
}

/* Sets the job's error on a clash. */
static void judge(Job *jobs, Files *files, size_t own, const Index *readers, const Index *writers)
{
    const char *output = files[own].output;
    uint64_t writer = own;
    index_find(writers, hash_of(output), &writer);
    files[own].is_repeat = writer != own && files[writer].input == files[own].input;
    /* Another job may write a file where this output needs a folder. */
    for (size_t end = strlen(output); writer == own && end-- > 0;)
        if (output[end] == '/')
            index_find(writers, hash_bytes(0, output, end), &writer);

    Job *job = &jobs[own];
    uint64_t reader = 0;
    if (hash_of(output) != files[own].input && index_find(readers, hash_of(output), &reader))
        job->error = alloc_format("its output would replace the input %s", jobs[reader].input);
    else if (writer != own)
        job->error =
            alloc_format("its output %s clashes with that of %s", job->output, jobs[writer].input);
}

void clashes_resolve(JobList *list)
{
    size_t count = list->count;
    if (count < 2)
        return;
    Users readers = {0};
    Users writers = {0};
    Files *files = alloc_array(count, sizeof *files);
    for (size_t i = 0; i < count; i++)
        files[i] = note_files(&list->jobs[i], i, &readers, &writers);
    for (size_t i = 0; i < count; i++)
        if (files[i].output)
            judge(list->jobs, files, i, &readers.first_jobs, &writers.first_jobs);
    list->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (files[i].is_repeat)
            job_release(&list->jobs[i]);
        else
            list->jobs[list->count++] = list->jobs[i];
        free(files[i].output);
    }
    free(files);
    release_users(&readers);
    release_users(&writers);
}
