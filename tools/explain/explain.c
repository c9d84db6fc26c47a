#include "tools/explain/explain.h"

#include "tools/batch/task.h"
#include "tools/explain/dot.h"
#include "tools/explain/report.h"

#include <stdlib.h>

/* Says what `opt` would say about the task. False if it is invalid. */
static bool report_as_opt(const ExplainSettings *settings, const Task *task)
{
    Report report = {stdout, .json = settings->json};
    Outcome outcome = task_outcome(task);
    report_module(&report, &(Job){.input = (char *)settings->input}, &outcome);
    free(outcome.warning);
    report_release(&report);
    return outcome.status != OPTIMIZE_INVALID;
}

static void print(const Task *task, const OptimizeOptions *options, Explanation *explanation,
                  bool json)
{
    if (task->outcome.status == OPTIMIZE_OPTIMIZED)
        explanation->applied = *options;
    explanation->constants = constants_list(&task->input);
    explanation->before = opcodes_count(task->input.bytes, task->input.size);
    explanation->after = opcodes_count(task->output, task->outcome.out_bytes);
    explanation->outcome = task_outcome(task);
    if (explanation->outcome.warning)
        text_complain("%s: warning: %s", explanation->file, explanation->outcome.warning);

    (json ? explanation_print_json : explanation_print_text)(explanation);

    free(explanation->outcome.warning);
    free(explanation->after);
    free(explanation->before);
    spec_constants_release(&explanation->constants);
}

/* What crashed or hung a worker would do the same to us, and explain nothing. */
static Profile skip_passes(const Input *input, const Cached *cached)
{
    Profile profile = {.result = {OPTIMIZE_UNCHANGED, .fallback = true, .code = input->bytes,
                                  .size = input->size}};
    snprintf(profile.result.detail, sizeof profile.result.detail, "%s", cached->detail);
    return profile;
}

static bool explain(const ExplainSettings *settings, Task *task)
{
    OptimizeOptions options = optimizer_settings_apply(task->settings, &task->values);
    Cached cached = cached_find(task);
    Profile profile = {0};
    if (settings->dot && cached.state != CACHE_FAILED) {
        task_optimize(task); /* a drawing needs no profile */
    } else {
        profile = cached.state == CACHE_FAILED ? skip_passes(&task->input, &cached)
                                               : profile_run(&task->input, &options);
        task_take_result(task, &profile.result, profile.seconds);
    }
    bool done = true;
    if (settings->dot || task->outcome.status == OPTIMIZE_INVALID)
        done = report_as_opt(settings, task) && dot_print(settings->input, task);
    else
        print(task, &options,
              &(Explanation){settings->input, .cached = cached, .profile = &profile},
              settings->json);
    profile_release(&profile);
    free(cached.detail);
    return done;
}

bool explain_run(const ExplainSettings *settings)
{
    Task task = {0};
    char *error = task_load(&settings->optimizer, &(Job){.input = (char *)settings->input}, &task);
    task.outcome = (Outcome){.status = OPTIMIZE_INVALID, .reason = error};
    bool done = error ? report_as_opt(settings, &task) : explain(settings, &task);
    free(task.outcome.reason);
    optimizer_destroy(task.optimizer);
    task_unload(&task);
    return done;
}
