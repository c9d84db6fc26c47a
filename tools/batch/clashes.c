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

/* The indexes lead from a file to the first job that uses it so. */
static Files note_files(const Job *job, size_t number, Index *readers, Index *writers)
{
    if (!job->output || access(job->input, F_OK) != 0)
        return (Files){0};
    char *input = path_canonical(job->input);
    Files files = {.input = hash_of(input)};
    free(input);
    index_add(readers, files.input, number);
    /* A job without a readable input writes nothing, and so takes nobody's output. */
    if (access(job->input, R_OK) == 0) {
        files.output = path_canonical(job->output);
        index_add(writers, hash_of(files.output), number);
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
    Index readers = {0};
    Index writers = {0};
    Files *files = alloc_array(count, sizeof *files);
    for (size_t i = 0; i < count; i++)
        files[i] = note_files(&list->jobs[i], i, &readers, &writers);
    for (size_t i = 0; i < count; i++)
        if (files[i].output)
            judge(list->jobs, files, i, &readers, &writers);
    list->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (files[i].is_repeat)
            job_release(&list->jobs[i]);
        else
            list->jobs[list->count++] = list->jobs[i];
        free(files[i].output);
    }
    free(files);
    index_free(&readers);
    index_free(&writers);
}
