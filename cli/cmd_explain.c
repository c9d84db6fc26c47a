/* spvcache explain */
#include "base/alloc.h"
#include "cli/command.h"
#include "tools/batch/local.h"
#include "tools/explain/dot.h"
#include "tools/explain/report.h"

#include <stdlib.h>

static bool json;

/* Says what `opt` would say about the task. */
static ExitStatus report_as_opt(const Task *task, const Job *job)
{
    Report report = {stdout, .json = json};
    Outcome outcome = batch_outcome(task);
    report_module(&report, job, &outcome);
    free(outcome.warning);
    report_release(&report);
    return outcome.status == OPTIMIZE_INVALID ? EXIT_FAILED : EXIT_DONE;
}

static ExitStatus draw(Task *task, const Job *job)
{
    local_process(NULL, task);
    if (report_as_opt(task, job) != EXIT_DONE)
        return EXIT_FAILED;
    View *before = view_open(task->input.bytes, task->input.size);
    View *after = view_open(task->output, task->outcome.out_bytes);
    bool readable = before->readable && after->readable;
    if (readable)
        dot_print(before, after, task->outcome.status == OPTIMIZE_OPTIMIZED);
    else
        text_complain("%s: cannot draw it: %s", job->input,
                      (before->readable ? after : before)->failure.message);
    view_close(before);
    view_close(after);
    return readable ? EXIT_DONE : EXIT_FAILED;
}

static void print(const Task *task, const OptimizeOptions *options, Explanation *explanation)
{
    View *view = view_open(task->input.bytes, task->input.size);
    bool optimized = task->outcome.status == OPTIMIZE_OPTIMIZED;
    if (view->readable)
        explanation->constants = constants_list(view, optimized ? options : &(OptimizeOptions){0});
    else
        explanation->unreadable = view->failure.message;
    explanation->before = census_take(task->input.bytes, task->input.size);
    explanation->after = census_take(task->output, task->outcome.out_bytes);
    explanation->outcome = batch_outcome(task);
    if (explanation->outcome.warning)
        text_complain("%s: warning: %s", explanation->file, explanation->outcome.warning);

    (json ? explanation_print_json : explanation_print_text)(explanation);

    free(explanation->outcome.warning);
    free(explanation->after);
    free(explanation->before);
    free(explanation->constants.items);
    view_close(view);
}

static ExitStatus explain(Task *task, const Job *job)
{
    OptimizeOptions options = optimizer_settings_apply(task->settings, &task->values);
    Cached cached = cached_find(&task->input, &options);
    Profile profile = {0};
    if (cached.state == CACHE_FAILED) {
        /* What crashed or hung a worker would do the same to us, and explain nothing. */
        profile.result =
            (OptimizeResult){OPTIMIZE_UNCHANGED, REASON_OPTIMIZER_FAULT, .fallback = true,
                             .code = task->input.bytes, .size = task->input.size};
        snprintf(profile.result.detail, sizeof profile.result.detail, "%s", cached.detail);
    } else {
        profile = profile_run(&task->input, &options);
    }
    local_take_result(task, &profile.result, profile.seconds);
    ExitStatus status = EXIT_DONE;
    if (task->outcome.status == OPTIMIZE_INVALID)
        status = report_as_opt(task, job);
    else
        print(task, &options, &(Explanation){job->input, .cached = cached, .profile = &profile});
    profile_release(&profile);
    free(cached.detail);
    return status;
}

static ExitStatus run(const Options *options)
{
    Job job = {.input = alloc_format("%s", options->paths[0])};
    Task task = {0};
    json = options->json;
    char *error = batch_load(&options->optimizer, &job, &task);
    if (error)
        task.outcome = (Outcome){.status = OPTIMIZE_INVALID, .reason = error};
    ExitStatus status = (error          ? report_as_opt(&task, &job)
                         : options->dot ? draw(&task, &job)
                                        : explain(&task, &job));
    free(task.outcome.reason);
    optimizer_destroy(task.optimizer);
    batch_unload(&task);
    free(job.input);
    return status;
}

const Command command_explain = {
    .name = "explain",
    .summary = "show what the optimizer does to one shader, and whether it is cached",
    .usage = {"[OPTION]... IN"},
    .description =
        "Optimize one SPIR-V file in this process, and show what each pass removed and how long\n"
        "it took, the instructions before and after, the specialization constants, whether the\n"
        "daemon has it, and why if it is left unchanged. Nothing is written or cached.\n\n"
        "Example: spvcache explain shader.spv --spec 0=true\n",
    .option_groups = OPTIONS_EXPLAIN | OPTIONS_OPTIMIZER | OPTIONS_JSON,
    .run = run,
};
