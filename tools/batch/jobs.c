/* Turns the files and folders on the command line into jobs. */
#include "tools/batch/jobs.h"

#include "tools/common/alloc.h"
#include "tools/common/input.h"
#include "tools/common/output.h"
#include "tools/common/path.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>

/* One folder from the command line, being searched. */
typedef struct Walk {
    JobList *list;
    const JobPaths *paths;
    bool (*is_wanted)(const char *path); /* or NULL */
    char *root;                          /* with one slash at its end */
    char *real_root;                     /* canonical */
    char *real_out_dir;                  /* canonical, or NULL */
} Walk;

Job *jobs_add(JobList *list, const char *input)
{
    list->jobs = alloc_room(list->jobs, list->count, sizeof *list->jobs);
    Job *job = &list->jobs[list->count++];
    *job = (Job){.input = alloc_format("%s", input)};
    return job;
}

static Job *add_module(JobList *list, const JobPaths *paths, const char *input,
                       const char *relative)
{
    Job *job = jobs_add(list, input);
    if (paths->out_dir)
        job->output = path_join(paths->out_dir, relative);
    else if (paths->output)
        job->output = alloc_format("%s", paths->output);
    return job;
}

static void add_unreadable(JobList *list, const char *path, int error)
{
    jobs_add(list, path)->error = alloc_format("cannot read: %s", strerror(error));
}

/* The results of an earlier run are not input, and a link to a parent is a loop. */
static bool should_enter(const Walk *walk, const char *folder)
{
    char *real = path_canonical(folder);
    bool is_out_dir = walk->real_out_dir && strcmp(real, walk->real_out_dir) == 0;
    bool enter = !is_out_dir && !path_is_inside(walk->real_root, real);
    free(real);
    return enter;
}

static bool is_input(const Walk *walk, const FTSENT *entry)
{
    /* Half a result, of a run that was killed or is still going. */
    if (output_is_temporary(entry->fts_name) && !input_has_module_name(entry->fts_name))
        return false;
    if (entry->fts_info == FTS_F)
        return input_has_module_name(entry->fts_path) || input_has_magic(entry->fts_path) ||
               (walk->is_wanted && walk->is_wanted(entry->fts_path));
    /* A broken link with a shader's name is worth an error; a pipe would block the run. */
    return entry->fts_info != FTS_DEFAULT && input_has_module_name(entry->fts_path);
}

static void visit(const Walk *walk, FTS *tree, FTSENT *entry)
{
    switch (entry->fts_info) {
    case FTS_D:
        if (entry->fts_level > FTS_ROOTLEVEL && !should_enter(walk, entry->fts_path))
            fts_set(tree, entry, FTS_SKIP);
        break;
    case FTS_DP:
    case FTS_DC:
        break;
    case FTS_DNR:
    case FTS_ERR:
    case FTS_NS: /* perhaps a whole folder of shaders, unless it has just gone */
        if (entry->fts_errno != ENOENT)
            add_unreadable(walk->list, entry->fts_path, entry->fts_errno);
        break;
    default:
        if (is_input(walk, entry)) {
            const char *relative = entry->fts_path + strlen(walk->root);
            add_module(walk->list, walk->paths, entry->fts_path, relative)->file =
                *entry->fts_statp;
        } else {
            walk->list->skipped++;
        }
    }
}

static int compare_names(const FTSENT **first, const FTSENT **second)
{
    return strcmp((*first)->fts_name, (*second)->fts_name);
}

static void add_folder(JobList *list, const JobPaths *paths, const char *folder,
                       bool (*is_wanted)(const char *path))
{
    Walk walk = {
        .list = list,
        .paths = paths,
        .is_wanted = is_wanted,
        .root = path_join(folder, ""),
        .real_root = path_canonical(folder),
        .real_out_dir = paths->out_dir ? path_canonical(paths->out_dir) : NULL,
    };
    for (size_t end = strlen(walk.root); end > 1 && walk.root[end - 2] == '/'; end--)
        walk.root[end - 1] = '\0';

    char *roots[] = {walk.root, NULL};
    FTS *tree = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
    for (FTSENT *entry = NULL; tree && (entry = fts_read(tree));)
        visit(&walk, tree, entry);
    if (errno != 0) /* fts_read clears it at the end of a whole walk */
        add_unreadable(list, folder, errno);
    if (tree)
        fts_close(tree);
    free(walk.root);
    free(walk.real_root);
    free(walk.real_out_dir);
}

JobList jobs_collect(const JobPaths *paths, bool (*is_wanted)(const char *path))
{
    JobList list = {0};
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->inputs[i];
        if (path_is_folder(path))
            add_folder(&list, paths, path, is_wanted);
        else
            add_module(&list, paths, path, path_name(path));
    }
    return list;
}

void job_release(Job *job)
{
    free(job->input);
    free(job->output);
    free(job->error);
    free(job->kept.bytes);
}

void jobs_release(JobList *list)
{
    for (size_t i = 0; i < list->count; i++)
        job_release(&list->jobs[i]);
    free(list->jobs);
}
