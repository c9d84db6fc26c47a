/* spvcache verify */
#include "cli/command.h"
#include "tools/common/alloc.h"
#include "tools/common/json.h"
#include "tools/common/parallel.h"
#include "tools/common/path.h"
#include "tools/common/text.h"
#include "tools/verify/trial.h"

#include <stdlib.h>

enum { VERDICT_COUNT = VERIFY_NOT_RUN + 1 };

static TrialSettings settings;
static unsigned jobs;
static bool json;

static bool read_seed(const Option *option, const char *value)
{
    return spec_value_read(value, (SpecType){SPEC_UNSIGNED, 64}, &settings.seed) == SPEC_READ ||
           text_complain("--%s needs a whole number of 0 or more, not '%s'", option->name, value);
}

static const Option options[] = {
    {"seed", "N", "choose other inputs for the shaders (default: 0)", .read = read_seed},
    {"timeout", "TIME", "the time for one run, compilation included (default: 30s)",
     .timeout_ms = &settings.timeout_ms},
    OPTION_JOBS(&jobs),
    OPTION_JSON(&json),
    {0},
};

static bool check(const Arguments *arguments)
{
    if (!options_check_inputs(arguments))
        return false;
    if (arguments->count == 1)
        return true;
    if (arguments->count > 2)
        return text_complain("give IN, or IN and OTHER; a folder stands for many modules");
    if (path_is_folder(arguments->words[0]) && !path_is_folder(arguments->words[1]))
        return text_complain("'%s' is a folder, so OTHER must be one too", arguments->words[0]);
    return !optimizer_settings_steer(&settings.optimizer) ||
           text_complain("with OTHER nothing is optimized: of the optimizer's options, only --spec "
                         "and --entry apply");
}

typedef struct Verification {
    JobList list;
    Trial *trials;
    Progress progress;
    size_t by_verdict[VERDICT_COUNT];
    size_t wrote_nothing;
} Verification;

/* A module of IN finds its counterpart in OTHER where `opt` would have written it. */
static JobList collect_pairs(const Arguments *arguments)
{
    JobPaths pairing = {arguments->words, .count = 1};
    const char *other = arguments->count > 1 ? arguments->words[1] : NULL;
    if (other && path_is_folder(other))
        pairing.out_dir = other;
    else
        pairing.output = other;
    return jobs_collect(&pairing, NULL);
}

static void work(void *context, void *thread, size_t index)
{
    Verification *all = context;
    all->trials[index] = trial_run(thread, &settings, &all->list.jobs[index]);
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
    Verification *all = context;
    const Job *job = &all->list.jobs[index];
    Trial *trial = &all->trials[index];
    all->by_verdict[trial->verdict]++;
    all->wrote_nothing += trial->wrote_nothing;
    progress_hide(&all->progress);
    if (trial->warning)
        text_complain("%s: warning: %s", job->input, trial->warning);
    if (json)
        print_json(job, trial);
    else
        print_line(job, trial);
    fflush(stdout); /* the next line can be seconds away */
    trial_release(trial);
}

static void print_summary(const Verification *all)
{
    size_t count = all->list.count;
    printf("%zu module%s in %s", count, text_plural(count),
           text_duration(progress_clock() - all->progress.started).text);
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        printf("%s %zu %s", verdict == 0 ? ":" : ",", all->by_verdict[verdict],
               verify_verdict_name(verdict));
    if (all->wrote_nothing > 0)
        printf("; %zu wrote nothing", all->wrote_nothing);
    putchar('\n');
}

static ExitStatus run(const Arguments *arguments)
{
    Verification all = {.list = collect_pairs(arguments)};
    size_t count = all.list.count;
    bool is_folder = path_is_folder(arguments->words[0]);
    if (count == 0)
        text_complain("found no SPIR-V files");
    settings.side_by_side = 2 * count <= (jobs ? jobs : parallel_cores());
    all.trials = alloc_array(count, sizeof *all.trials);
    all.progress = progress_begin(count, is_folder);
    parallel_run(&(ParallelWork){count, jobs, &all, &all.progress, sizeof(TrialThread), work,
                                 report, trial_release_thread});
    if (is_folder && !json)
        print_summary(&all);
    free(all.trials);
    jobs_release(&all.list);
    size_t passed = all.by_verdict[VERIFY_IDENTICAL] + all.by_verdict[VERIFY_CLOSE];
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
    .options = options,
    .optimizer = &settings.optimizer,
    .operands = OPERANDS_WORDS,
    .check = check,
    .main = run,
};
