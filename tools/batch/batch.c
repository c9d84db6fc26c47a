/* Takes each job from its input to its output and its line in the report. */
#include "tools/batch/batch.h"

#include "tools/batch/clashes.h"
#include "tools/batch/linked.h"
#include "tools/common/alloc.h"
#include "tools/common/interrupts.h"
#include "tools/common/output.h"
#include "tools/common/parallel.h"
#include "tools/common/text.h"
#include "tools/fossilize/foz.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Files go to the daemon several at once, in calls so small that they still spread evenly. */
enum { MOST_PER_PIECE = 32, LEAST_PIECES_PER_THREAD = 4, MOST_BYTES_PER_CALL = 128 << 10 };

typedef struct Batch {
    const BatchSettings *settings;
    Remote *remote;
    JobList list;
    size_t per_piece;  /* jobs */
    Outcome *outcomes; /* each waits here until those before it have been reported */
    Report report;
    Progress progress;
} Batch;

/* Returns NULL, or a message for the caller to free. */
static char *write_result(const char *folder, const Job *job, const Task *task)
{
    if (folder)
        return output_write_under(folder, job->output, task->output, task->outcome.out_bytes);
    int error = output_write(job->output, task->output, task->outcome.out_bytes);
    return error ? alloc_format("cannot write %s: %s", job->output, strerror(error)) : NULL;
}

/* By its name, since it may have been too large to read. */
static bool is_archive(const Job *job, const Task *task)
{
    return foz_has_archive_name(job->input) && task->input.size > 0 &&
           !(task->input.bytes && input_is_module(&task->input));
}

/* Returns as task_load does. */
static char *load(const Batch *batch, const Job *job, Task *task)
{
    task->outcome = (Outcome){0};
    char *error = task_load(&batch->settings->optimizer, job, task);
    if (is_archive(job, task)) {
        free(error);
        error = alloc_format("a Fossilize archive is no module; use 'spvcache warm' for it");
    }
    return error;
}

static void finish(Batch *batch, size_t index, Task *task, char *error)
{
    const Job *job = &batch->list.jobs[index];
    Outcome *outcome = &task->outcome;
    if (!error)
        task_fail_if_unmet(task);
    if (!error && outcome->status != OPTIMIZE_INVALID)
        error = write_result(batch->settings->paths.out_dir, job, task);
    if (error) {
        free(outcome->reason);
        *outcome = (Outcome){.status = OPTIMIZE_INVALID, .reason = error};
    }
    batch->outcomes[index] = task_outcome(task);
    task_unload(task);
}

/* Does the jobs from `start` on that make one call, and returns the first that is left. */
static size_t do_jobs(Batch *batch, Task *tasks, size_t start, size_t end)
{
    size_t count = 0;
    char *error = NULL;
    for (size_t bytes = 0; start + count < end && bytes < MOST_BYTES_PER_CALL; count++) {
        if ((error = load(batch, &batch->list.jobs[start + count], &tasks[count])))
            break;
        bytes += tasks[count].input.size;
    }
    if (batch->remote)
        remote_optimize(batch->remote, tasks, count);
    else if (count > 0)
        task_optimize(tasks);
    for (size_t i = 0; i < count; i++)
        finish(batch, start + i, &tasks[i], NULL);
    if (error)
        finish(batch, start + count, &tasks[count], error);
    return start + count + (error != NULL);
}

static size_t end_of_piece(const Batch *batch, size_t piece)
{
    return MIN((piece + 1) * batch->per_piece, batch->list.count);
}

static void work(void *context, void *tasks, size_t piece)
{
    Batch *batch = context;
    for (size_t next = piece * batch->per_piece; next < end_of_piece(batch, piece);)
        next = do_jobs(batch, tasks, next, end_of_piece(batch, piece));
}

static void report(void *context, size_t piece)
{
    Batch *batch = context;
    for (size_t i = piece * batch->per_piece; i < end_of_piece(batch, piece); i++) {
        Outcome *outcome = &batch->outcomes[i];
        report_module(&batch->report, &batch->list.jobs[i], outcome);
        free(outcome->reason);
        free(outcome->warning);
        progress_advance(&batch->progress, 1);
    }
}

static void release_tasks(void *tasks)
{
    for (size_t i = 0; i < MOST_PER_PIECE; i++)
        optimizer_destroy(((Task *)tasks)[i].optimizer);
}

/* One call spreads over all of the daemon's workers, which a small -j is to prevent. */
static size_t choose_piece_size(const Batch *batch)
{
    size_t cores = parallel_cores();
    size_t threads = batch->settings->jobs ? batch->settings->jobs : cores;
    if (!batch->remote || threads < cores)
        return 1;
    return MIN(batch->list.count / (threads * LEAST_PIECES_PER_THREAD) + 1, MOST_PER_PIECE);
}

static void run_apart(Batch *batch)
{
    batch->per_piece = choose_piece_size(batch);
    size_t pieces = (batch->list.count + batch->per_piece - 1) / batch->per_piece;
    parallel_run(&(ParallelWork){pieces, batch->settings->jobs, batch, NULL,
                                 MOST_PER_PIECE * sizeof(Task), work, report, release_tasks});
}

static void run_together(Batch *batch)
{
    const BatchSettings *settings = batch->settings;
    linked_run(&batch->list, &settings->optimizer, settings->paths.out_dir, batch->outcomes);
    batch->per_piece = batch->list.count;
    report(batch, 0);
}

bool batch_run(const BatchSettings *settings, Remote *remote)
{
    const JobPaths *paths = &settings->paths;
    int error = paths->out_dir ? output_make_folder(paths->out_dir) : 0;
    if (error != 0)
        return text_complain("cannot make the folder %s: %s", paths->out_dir, strerror(error));
    bool module_takes_stdout = paths->output && output_is_standard(paths->output);
    Batch batch = {
        .settings = settings,
        .remote = remote,
        .list = jobs_collect(paths, NULL),
        .report = {module_takes_stdout ? stderr : stdout, settings->json,
                   .uses_cache = remote != NULL},
    };
    clashes_resolve(&batch.list);
    if (batch.list.count == 0)
        text_complain("found no SPIR-V files");
    batch.outcomes = alloc_array(batch.list.count, sizeof *batch.outcomes);

    /* With -o the command is a step of somebody's build, and silent when all is well. */
    bool talkative = !paths->output;
    batch.progress = progress_begin(batch.list.count, talkative);
    interrupts_install();
    (settings->links ? run_together : run_apart)(&batch);
    progress_hide(&batch.progress);
    if (talkative)
        report_summary(&batch.report, batch.list.skipped,
                       progress_clock() - batch.progress.started);

    bool done = batch.report.by_status[OPTIMIZE_INVALID] == 0;
    report_release(&batch.report);
    free(batch.outcomes);
    jobs_release(&batch.list);
    return done;
}
