/* spvcache opt and spvcache get, which differ only in who does the work. */
#include "cli/command.h"
#include "tools/batch/batch.h"
#include "tools/common/daemon.h"
#include "tools/common/path.h"
#include "tools/common/text.h"

static BatchSettings settings;

/* All but the first are for get too. */
static const Option options[] = {
    {"link", NULL, "the inputs are one pipeline: remove what the next stage does not read",
     .flag = &settings.links},
    {"output", "OUT", "write the one result to OUT; - is standard output", 'o',
     .text = &settings.paths.output},
    {"out-dir", "DIR", "write the results under DIR, keeping relative paths",
     .text = &settings.paths.out_dir},
    OPTION_JOBS(&settings.jobs),
    OPTION_JSON(&settings.json),
    {0},
};

static bool check_out_dir(const Arguments *arguments)
{
    for (size_t i = 0; i < arguments->count; i++)
        if (path_is_standard_stream(arguments->words[i]))
            return text_complain("standard input has no name to keep under --out-dir; use -o");
    return !settings.paths.output || text_complain("give -o or --out-dir, not both");
}

static bool check_output(const Arguments *arguments)
{
    if (!settings.paths.output)
        return text_complain("say where the results go, with -o OUT or --out-dir DIR");
    if (arguments->count > 1)
        return text_complain("-o takes one input; use --out-dir for several");
    const char *paths[] = {arguments->words[0], settings.paths.output};
    for (size_t i = 0; i < 2; i++)
        if (path_is_folder(paths[i]))
            return text_complain("'%s' is a folder; use --out-dir in place of -o", paths[i]);
    return true;
}

static bool check(const Arguments *arguments)
{
    if (settings.links && !settings.paths.out_dir)
        return text_complain("--link needs --out-dir DIR, since it writes every stage");
    return options_check_inputs(arguments) &&
           (settings.paths.out_dir ? check_out_dir(arguments) : check_output(arguments));
}

static ExitStatus run_batch(const Arguments *arguments, Remote *remote)
{
    settings.paths.inputs = arguments->words;
    settings.paths.count = arguments->count;
    return batch_run(&settings, remote) ? EXIT_DONE : EXIT_FAILED;
}

static ExitStatus run_opt(const Arguments *arguments)
{
    return run_batch(arguments, NULL);
}

static ExitStatus run_get(const Arguments *arguments)
{
    Remote remote = remote_open(DAEMON_PATIENT_MS, daemon_ensure);
    ExitStatus status = run_batch(arguments, &remote);
    spvcache_close(remote.client);
    return status;
}

const Command command_opt = {
    .name = "opt",
    .summary = "optimize shaders in this process, without the daemon or the cache",
    .usage = {"[OPTION]... IN -o OUT", "[OPTION]... PATH... --out-dir DIR"},
    .description = "Optimize SPIR-V files, or all those under a folder. - is standard input.\n\n"
                   "Example: spvcache opt shaders --out-dir build/shaders\n",
    .options = options,
    .optimizer = &settings.optimizer,
    .operands = OPERANDS_WORDS,
    .check = check,
    .main = run_opt,
};

const Command command_get = {
    .name = "get",
    .summary = "optimize shaders through the daemon and its cache",
    .usage = {"[OPTION]... IN -o OUT", "[OPTION]... PATH... --out-dir DIR"},
    .description = "Get the same bytes as 'spvcache opt' from the daemon, starting it if need be.\n"
                   "If it cannot answer, the original is written, with a warning. That is an\n"
                   "error instead if there was something to strip or specialize.\n\n"
                   "Example: spvcache get blur.frag.spv -o blur.opt.spv\n",
    .options = options + 1,
    .optimizer = &settings.optimizer,
    .operands = OPERANDS_WORDS,
    .check = check,
    .main = run_get,
};
