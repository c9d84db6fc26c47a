/* Gets the two modules, and has each entry point compared. */
#include "tools/verify/trial.h"

#include "tools/common/alloc.h"
#include "tools/fault_test/probe.h"

#include <stdlib.h>

enum { DEFAULT_DEADLINE_MS = 30000 };

static int severity(VerifyVerdict verdict)
{
    static const int severities[] = {
        [VERIFY_IDENTICAL] = 0, [VERIFY_CLOSE] = 1,     [VERIFY_NOT_RUN] = 2,
        [VERIFY_UNSTABLE] = 3,  [VERIFY_DIFFERENT] = 4,
    };
    return severities[verdict];
}

static void add_warning(Trial *trial, const char *lead, const char *text)
{
    char *before = trial->warning;
    trial->warning = alloc_format("%s%s%s%s", before ? before : "", before ? "; " : "", lead, text);
    free(before);
}

static void add_report(Trial *trial, const VerifyReport *report)
{
    trial->wrote_nothing |= report->wrote_nothing;
    if (severity(report->verdict) <= severity(trial->verdict))
        return;
    free(trial->reason);
    trial->verdict = report->verdict;
    trial->reason = report->entry_count > 1
                        ? alloc_format("entry point %s: %s", report->entry, report->reason)
                        : alloc_format("%s", report->reason);
}

static void compare(TrialThread *thread, VerifyModule other, Trial *trial)
{
    const Task *task = &thread->task;
    VerifyConstant *constants = alloc_array(task->values.count, sizeof *constants);
    for (size_t i = 0; i < task->values.count; i++)
        constants[i] = (VerifyConstant){task->values.items[i].id, task->values.items[i].bits};
    VerifyOptions options = {
        .seed = thread->settings->seed,
        .entry = task->settings->entry,
        .constants = constants,
        .constant_count = task->values.count,
        .always_repeat = true,
        .side_by_side = thread->settings->side_by_side,
    };
    unsigned deadline_ms = thread->settings->timeout_ms;
    if (!thread->verifier)
        thread->verifier = verifier_create(deadline_ms ? deadline_ms : DEFAULT_DEADLINE_MS);

    VerifyModule original = {task->input.bytes, task->input.size};
    VerifyReport report;
    do {
        verify_compare(thread->verifier, original, other, &options, &report);
        add_report(trial, &report);
    } while (++options.entry_index < report.entry_count);
    free(constants);
}

/* This and the next return NULL, or why there is nothing to compare with. */
static char *compare_with_file(TrialThread *thread, const char *path, Trial *trial)
{
    Input other;
    char *cause = input_read(path, &other);
    if (!cause)
        compare(thread, (VerifyModule){other.bytes, other.size}, trial);
    char *error = cause ? alloc_format("%s: %s", path, cause) : NULL;
    free(cause);
    free(other.bytes);
    return error;
}

static char *compare_with_optimized(TrialThread *thread, Trial *trial)
{
    const Task *task = &thread->task;
    OptimizeOptions options = optimizer_settings_apply(task->settings, &task->values);
    Probe probe = probe_run(&task->input, &options, TRACE_ALL_STEPS, 0);
    char *error = NULL;
    if (probe.end == PROBE_CRASHED) {
        error = alloc_format("the optimizer failed: %s; 'spvcache bisect' names the pass",
                             probe.reason);
    } else if (probe.end == PROBE_INVALID || probe.end == PROBE_NOT_RUN) {
        error = alloc_format("%s", probe.reason);
    } else if (probe.end == PROBE_OPTIMIZED) {
        compare(thread, (VerifyModule){probe.module.bytes, probe.module.size}, trial);
    } else {
        add_warning(trial, "the optimizer left it unchanged: ", probe.reason);
        compare(thread, (VerifyModule){task->input.bytes, task->input.size}, trial);
    }
    free(probe.module.bytes);
    return error;
}

Trial trial_run(TrialThread *thread, const TrialSettings *settings, const Job *job)
{
    Task *task = &thread->task;
    thread->settings = settings;
    Trial trial = {.verdict = VERIFY_IDENTICAL};
    char *error = task_load(&settings->optimizer, job, task);
    if (!error && task->values.warning)
        add_warning(&trial, "", task->values.warning);
    if (!error)
        error = job->output ? compare_with_file(thread, job->output, &trial)
                            : compare_with_optimized(thread, &trial);
    if (error) {
        trial.verdict = VERIFY_NOT_RUN;
        trial.reason = error;
    }
    task_unload(task);
    return trial;
}

void trial_release(Trial *trial)
{
    free(trial->reason);
    free(trial->warning);
}

void trial_release_thread(void *thread)
{
    verifier_destroy(((TrialThread *)thread)->verifier);
}
