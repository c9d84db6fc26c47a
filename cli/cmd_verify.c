/* spvcache verify */
#include "base/alloc.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/command.h"
#include "tools/common/json.h"
#include "tools/common/parallel.h"
#include "tools/verify/trial.h"

#include <signal.h>
#include <stdlib.h>

enum { VERDICT_COUNT = VERIFY_NOT_RUN + 1 };

typedef struct Session {
    const Options *options;
    JobList list;
    Trial *trials;
    Progress progress;
    size_t by_verdict[VERDICT_COUNT];
    size_t wrote_nothing;
} Session;

/* A module of IN finds its counterpart in OTHER where `opt` would have written it. */
static JobList collect_pairs(const Options *options)
{
    JobPaths pairing = {options->paths, .count = 1};
    const char *other = options->path_count > 1 ? options->paths[1] : NULL;
    if (other && path_is_folder(other))
        pairing.out_dir = other;
    else
        pairing.output = other;
    return jobs_collect(&pairing, NULL);
}

static void work(void *context, void *tools, size_t index)
{
    Session *session = context;
    session->trials[index] = trial_run(tools, session->options, &session->list.jobs[index]);
}

static void print_json(const Job *job, const Trial *trial)
{
    JsonLine line = json_begin(stdout);
    json_path(&line, "file", job->input);
    if (job->output)
        json_path(&line, "other", job->output);
    json_string(&line, "verdict", verify_verdict_name(trial->verdict));
    json_string(&line, "reason", trial->reason ? trial->reason : "");
    if (trial->warning)
        json_string(&line, "warning", trial->warning);
    json_bool(&line, "wrote_nothing", trial->wrote_nothing);
    json_end(&line);
}

static void print_line(const Job *job, const Trial *trial)
{
    text_write(stdout, job->input);
    printf(": %s%s", verify_verdict_name(trial->verdict), trial->reason ? ": " : "");
    text_write(stdout, trial->reason ? trial->reason : "");
    puts(trial->wrote_nothing ? " (the original wrote nothing; try another --seed)" : "");
}

static void report(void *context, size_t index)
{
    Session *session = context;
    const Job *job = &session->list.jobs[index];
    Trial *trial = &session->trials[index];
    session->by_verdict[trial->verdict]++;
    session->wrote_nothing += trial->wrote_nothing;
    progress_hide(&session->progress);
    if (trial->warning)
        text_complain("%s: warning: %s", job->input, trial->warning);
    if (session->options->json)
        print_json(job, trial);
    else
        print_line(job, trial);
    fflush(stdout); /* the next line can be seconds away */
    trial_release(trial);
}

static void print_summary(const Session *session)
{
    size_t count = session->list.count;
    printf("%zu module%s in %s", count, text_plural(count),
           text_duration(progress_clock() - session->progress.started).text);
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        printf("%s %zu %s", verdict == 0 ? ":" : ",", session->by_verdict[verdict],
               verify_verdict_name(verdict));
    if (session->wrote_nothing > 0)
        printf("; %zu wrote nothing", session->wrote_nothing);
    putchar('\n');
}

static ExitStatus run(const Options *options)
{
    signal(SIGCHLD, SIG_DFL); /* if this is ignored, the cause of a crash is lost */
    Session session = {.options = options, .list = collect_pairs(options)};
    size_t count = session.list.count;
    bool is_folder = path_is_folder(options->paths[0]);
    if (count == 0)
        text_complain("found no SPIR-V files");
    session.trials = alloc_array(count, sizeof *session.trials);
    session.progress = progress_begin(count, is_folder);
    parallel_run(&(ParallelWork){count, options->jobs, &session, &session.progress,
                                 sizeof(TrialTools), work, report, trial_release_tools});
    if (is_folder && !options->json)
        print_summary(&session);
    free(session.trials);
    jobs_release(&session.list);
    size_t passed = session.by_verdict[VERIFY_IDENTICAL] + session.by_verdict[VERIFY_CLOSE];
    return count > 0 && passed == count ? EXIT_DONE : EXIT_FAILED;
}

const Command command_verify = {
    .name = "verify",
    .summary = "run shaders before and after optimization, and compare the results",
    .usage = {"[OPTION]... IN [OTHER]"},
    .description =
        "Run IN and its optimized form, or OTHER, on a Vulkan device with the same seeded\n"
        "inputs. Both may be folders. A module is identical, close, different, unstable or\n"
        "not run; the exit status is 0 only if each is identical or close.\n\n"
        "Example: spvcache verify blur.frag.spv --spec 0=5\n",
    .option_groups = OPTIONS_INPUTS | OPTIONS_OPTIMIZER | OPTIONS_COMPARISON | OPTIONS_JSON,
    .run = run,
};
