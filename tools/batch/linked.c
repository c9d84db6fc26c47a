#include "tools/batch/linked.h"

#include "passes/link.h"
#include "tools/common/alloc.h"
#include "tools/common/output.h"
#include "tools/common/progress.h"

#include <stdlib.h>

/* Takes over `error`. True if there is none. */
static bool note_error(Task *task, char *error)
{
    if (error) {
        free(task->outcome.reason);
        task->outcome = (Outcome){.status = OPTIMIZE_INVALID, .reason = error};
    }
    return !error;
}

static bool optimize_together(Task *tasks, LinkedStage *stages, size_t count)
{
    for (size_t i = 0; i < count; i++)
        stages[i] =
            (LinkedStage){tasks[i].input.bytes, tasks[i].input.size,
                          .options = optimizer_settings_apply(tasks[i].settings, &tasks[i].values)};
    Optimizer *optimizer = alloc_checked(optimizer_create());
    double started = progress_clock();
    const LinkedStage *culprit = optimize_linked(optimizer, stages, count);
    double seconds = (progress_clock() - started) / (double)count;
    optimizer_destroy(optimizer);
    if (culprit) {
        task_take_result(&tasks[culprit - stages], &culprit->result, 0);
        return false;
    }
    bool good = true;
    for (size_t i = 0; i < count; i++) {
        task_take_result(&tasks[i], &stages[i].result, seconds);
        task_fail_if_unmet(&tasks[i]);
        good &= tasks[i].outcome.status != OPTIMIZE_INVALID;
    }
    return good;
}

/* A new stage fits the original of the one before it, but not the other way round. So the last is
 * written first, and a failure halfway leaves files that work. Gives the number not written. */
static size_t write_backwards(const JobList *list, Task *tasks, const LinkedStage *stages,
                              const char *out_dir)
{
    for (size_t left = list->count; left > 0; left--)
        for (size_t i = 0; i < list->count; i++)
            if (stages[i].place == left - 1 &&
                !note_error(&tasks[i],
                            output_write_under(out_dir, list->jobs[i].output, tasks[i].output,
                                               tasks[i].outcome.out_bytes)))
                return left;
    return 0;
}

void linked_run(const JobList *list, const OptimizerSettings *settings, const char *out_dir,
                Outcome *outcomes)
{
    size_t count = list->count;
    Task *tasks = alloc_array(count, sizeof *tasks);
    LinkedStage *stages = alloc_array(count, sizeof *stages);
    bool good = true;
    for (size_t i = 0; i < count; i++)
        good &= note_error(&tasks[i], task_load(settings, &list->jobs[i], &tasks[i]));
    good = good && optimize_together(tasks, stages, count);
    size_t unwritten = good ? write_backwards(list, tasks, stages, out_dir) : count;
    for (size_t i = 0; i < count; i++) {
        if (stages[i].place < unwritten && tasks[i].outcome.status != OPTIMIZE_INVALID)
            note_error(&tasks[i], alloc_format("not written, since another stage failed"));
        outcomes[i] = task_outcome(&tasks[i]);
        task_unload(&tasks[i]);
        free(stages[i].storage);
    }
    free(stages);
    free(tasks);
}
