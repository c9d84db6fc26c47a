/* Threads take jobs from one list; their outcomes are reported in the list's order. */
#include "clients/cli/batch.h"

#include "clients/cli/alloc.h"
#include "clients/cli/clashes.h"
#include "clients/cli/interrupts.h"
#include "clients/cli/output.h"
#include "clients/cli/path.h"
#include "clients/cli/progress.h"
#include "clients/cli/text.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* An outcome waits here until those before it have been reported. */
typedef struct Slot {
    Outcome outcome;
    bool filled;
} Slot;

typedef struct Batch {
    const Options *options;
    const Processor *processor;
    JobList list;
    atomic_size_t next_to_take;
    pthread_mutex_t lock; /* guards the rest */
    Slot *slots;
    size_t next_to_report;
    Report report;
    Progress progress;
} Batch;

/* Returns NULL, or a message for the caller to free. */
static char *write_result(const Job *job, const Task *task)
{
    int error = 0;
    if (task->options->out_dir) {
        char *folder = path_sibling(job->output, "");
        error = output_make_folder(folder);
        free(folder);
    }
    if (error == 0)
        error = output_write(job->output, task->output, task->outcome.out_bytes);
    return error ? alloc_format("cannot write %s: %s", job->output, strerror(error)) : NULL;
}

static void do_job(const Processor *processor, const Job *job, Task *task)
{
    Outcome *outcome = &task->outcome;
    *outcome = (Outcome){0};
    task->input = (Input){0};
    char *error =
        job->error ? alloc_format("%s", job->error) : input_read(job->input, &task->input);
    if (!error)
        error = spec_resolve(&task->options->spec, &task->input, &task->values);
    if (!error)
        processor->process(processor->context, task);
    if (!error && job->output && outcome->status != OPTIMIZE_INVALID)
        error = write_result(job, task);
    if (error) {
        free(outcome->reason);
        *outcome = (Outcome){.status = OPTIMIZE_INVALID, .reason = error};
    }
    outcome->in_bytes = task->input.size;
    if (outcome->status == OPTIMIZE_INVALID)
        outcome->out_bytes = 0;
    else if (task->values.warning)
        outcome->warning = alloc_format("%s", task->values.warning);
    spec_release(&task->values);
    spvcache_release(&task->reply);
    free(task->input.bytes);
}

static void hand_in(Batch *batch, size_t index, const Outcome *outcome)
{
    pthread_mutex_lock(&batch->lock);
    batch->slots[index] = (Slot){*outcome, true};
    size_t next = batch->next_to_report;
    for (; next < batch->list.count && batch->slots[next].filled; next++) {
        Outcome *ready = &batch->slots[next].outcome;
        if (report_is_audible(&batch->report, ready))
            progress_hide(&batch->progress);
        report_module(&batch->report, &batch->list.jobs[next], ready);
        free(ready->reason);
        free(ready->warning);
    }
    batch->next_to_report = next;
    progress_step(&batch->progress);
    pthread_mutex_unlock(&batch->lock);
}

static void *work(void *context)
{
    Batch *batch = context;
    Task task = {.options = batch->options};
    for (size_t i = 0; (i = atomic_fetch_add(&batch->next_to_take, 1)) < batch->list.count;) {
        do_job(batch->processor, &batch->list.jobs[i], &task);
        hand_in(batch, i, &task.outcome);
    }
    if (task.optimizer)
        optimizer_destroy(task.optimizer);
    return NULL;
}

static size_t count_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

/* This thread works too, so a single module starts none, and a refused thread costs only time. */
static void work_in_parallel(Batch *batch)
{
    size_t wanted = batch->options->jobs ? batch->options->jobs : count_cores();
    if (wanted > batch->list.count)
        wanted = batch->list.count;
    pthread_t *threads = alloc_array(wanted, sizeof *threads);
    size_t started = 0;
    while (started + 1 < wanted && pthread_create(&threads[started], NULL, work, batch) == 0)
        started++;
    work(batch);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    free(threads);
}

static ExitStatus exit_status(const Batch *batch)
{
    /* With no output to write, a module that the daemon never saw has not been done at all. */
    bool writes = batch->options->output || batch->options->out_dir;
    bool failed =
        batch->report.by_status[OPTIMIZE_INVALID] > 0 || (!writes && batch->report.unserved > 0);
    return failed ? EXIT_FAILED : EXIT_DONE;
}

ExitStatus batch_run(const Options *options, const Processor *processor)
{
    int error = options->out_dir ? output_make_folder(options->out_dir) : 0;
    if (error != 0) {
        text_complain("cannot make the folder %s: %s", options->out_dir, strerror(error));
        return EXIT_FAILED;
    }
    Batch batch = {
        .options = options,
        .processor = processor,
        .list = jobs_collect(options),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .report = report_begin(options, processor->uses_cache),
    };
    clashes_resolve(&batch.list);
    if (batch.list.count == 0)
        text_complain("found no SPIR-V files");
    batch.slots = alloc_array(batch.list.count, sizeof *batch.slots);

    /* With -o the command is a step of somebody's build, and silent when all is well. */
    bool talkative = !options->output;
    batch.progress = progress_begin(batch.list.count, talkative);
    interrupts_install();
    work_in_parallel(&batch);
    progress_hide(&batch.progress);
    if (talkative)
        report_summary(&batch.report, batch.list.skipped,
                       progress_clock() - batch.progress.started);

    ExitStatus status = exit_status(&batch);
    report_release(&batch.report);
    free(batch.slots);
    jobs_release(&batch.list);
    return status;
}
