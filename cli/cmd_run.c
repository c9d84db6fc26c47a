/* spvcache run */
#include "cli/command.h"
#include "tools/common/text.h"
#include "tools/common/variables.h"
#include "tools/run/run.h"

static RunSettings settings;

static const Option options[] = {
    {"precompile", NULL, "first compile the pipelines that earlier launches have recorded",
     .flag = &settings.precompile},
    {"report", NULL, "at the end, print how the launch went to standard error",
     .flag = &settings.report},
    {"app", "NAME", "the name of the game, for its record, its settings and the statistics",
     .text = &settings.app},
    OPTION_JSON(&settings.json),
    {0},
};

static ExitStatus run(const Arguments *arguments)
{
    /* These come first, so that they also count for the layer's own variables. */
    char *const *program = variables_assign(arguments->program);
    if (*program)
        run_launch(&settings, program);
    text_complain("no program is given: spvcache run -- PROGRAM [ARGUMENT]...");
    return EXIT_USAGE;
}

const Command command_run = {
    .name = "run",
    .summary = "launch a Vulkan program through the cache",
    .usage = {"[OPTION]... [--] [NAME=VALUE]... PROGRAM [ARGUMENT]..."},
    .description =
        "Run PROGRAM with the layer enabled, and keep the daemon up until it and all that it has\n"
        "started have exited. The exit status is the program's. 'spvcache last' shows afterwards\n"
        "how the launch went. As a launch option in Steam: spvcache run -- %command%\n\n"
        "Example: spvcache run --report -- vkcube\n",
    .options = options,
    .operands = OPERANDS_PROGRAM,
    .main = run,
};
