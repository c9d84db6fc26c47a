/* Takes each job from its input to its output and its line in the report. */
#include "tools/batch/batch.h"

#include "clients/lib/unmet.h"
#include "tools/batch/clashes.h"
#include "tools/common/alloc.h"
#include "tools/common/interrupts.h"
#include "tools/common/output.h"
#include "tools/common/parallel.h"
#include "tools/common/text.h"
#include "tools/fossilize/foz.h"

#include <stdlib.h>
#include <string.h>

typedef struct Batch {
    const BatchSettings *settings;
    Remote *remote;
    JobList list;
    Outcome *outcomes; /* each waits here until those before it have been reported */
    Report report;
} Batch;

/* Returns NULL, or a message for the caller to free. */
static char *write_result(const char *folder, const Job *job, const Task *task)
{
    if (folder)
        return output_write_under(folder, job->output, task->output, task->outcome.out_bytes);
    int error = output_write(job->output, task->output, task->outcome.out_bytes);
    return error ? alloc_format("cannot write %s: %s", job->output, strerror(error)) : NULL;
}

/* The original is no result if it still has what was to be stripped, frozen or dropped. */
static void fail_if_unmet(Task *task)
{
    Outcome *outcome = &task->outcome;
    SpvcacheSpecialization specialization = task_specialization(&task->values);
    SpvcacheRequest request = task_request(task, &specialization);
    char reason[UNMET_REASON_SIZE] = "";
    snprintf(reason, sizeof reason, "%s", outcome->reason ? outcome->reason : "");
    if (unmet_request(&request, reason)) {
        free(outcome->reason);
        outcome->reason = alloc_format("%s", reason);
        outcome->status = OPTIMIZE_INVALID;
    }
    free((void *)specialization.entries);
}

/* By its name, since it may have been too large to read. */
static bool is_archive(const Job *job, const Task *task)
{
    return foz_has_archive_name(job->input) && task->input.size > 0 &&
           !(task->input.bytes && input_is_module(&task->input));
}

static void work(void *context, void *tools, size_t index)
{
    Batch *batch = context;
    const Job *job = &batch->list.jobs[index];
    Task *task = tools;
    Outcome *outcome = &task->outcome;
    *outcome = (Outcome){0};
    char *error = task_load(&batch->settings->optimizer, job, task);
    if (is_archive(job, task)) {
        free(error);
        error = alloc_format("a Fossilize archive is no module; use 'spvcache warm' for it");
    }
    if (!error && batch->remote)
        remote_optimize(batch->remote, task);
    else if (!error)
        task_optimize(task);
    if (!error && outcome->status == OPTIMIZE_UNCHANGED)
        fail_if_unmet(task);
    if (!error && outcome->status != OPTIMIZE_INVALID)
        error = write_result(batch->settings->paths.out_dir, job, task);
    if (error) {
        free(outcome->reason);
        *outcome = (Outcome){.status = OPTIMIZE_INVALID, .reason = error};
    }
    batch->outcomes[index] = task_outcome(task);
    task_unload(task);
}

static void report(void *context, size_t index)
{
    Batch *batch = context;
    Outcome *outcome = &batch->outcomes[index];
    report_module(&batch->report, &batch->list.jobs[index], outcome);
    free(outcome->reason);
    free(outcome->warning);
}

static void release_tools(void *tools)
{
    optimizer_destroy(((Task *)tools)->optimizer);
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
    Progress progress = progress_begin(batch.list.count, talkative);
    interrupts_install();
    parallel_run(&(ParallelWork){batch.list.count, settings->jobs, &batch, &progress, sizeof(Task),
                                 work, report, release_tools});
    if (talkative)
        report_summary(&batch.report, batch.list.skipped, progress_clock() - progress.started);

    bool done = batch.report.by_status[OPTIMIZE_INVALID] == 0;
    report_release(&batch.report);
    free(batch.outcomes);
    jobs_release(&batch.list);
    return done;
}
