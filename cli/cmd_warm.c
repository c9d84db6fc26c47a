/* spvcache warm */
#include "cli/command.h"
#include "tools/common/interrupts.h"
#include "tools/warm/warm.h"

static WarmSettings settings;

static const Option options[] = {
    OPTION_JOBS(&settings.jobs),
    OPTION_JSON(&settings.json),
    {"steam", NULL, "take the archives of these Steam applications, or of all",
     .flag = &settings.steam},
    {"progress-json", NULL, "report progress and the summary in JSON, one object a line",
     .flag = &settings.progress_json},
    {0},
};

static bool check(const Arguments *arguments)
{
    return settings.steam ? options_check_steam_ids(arguments) : options_check_inputs(arguments);
}

static ExitStatus run(const Arguments *arguments)
{
    settings.inputs = arguments->words;
    settings.input_count = arguments->count;
    interrupts_install();
    return warm_run(&settings) ? EXIT_DONE : EXIT_FAILED;
}

const Command command_warm = {
    .name = "warm",
    .summary = "fill the cache from files, folders and Fossilize archives",
    .usage = {"[OPTION]... PATH...", "[OPTION]... --steam [APPID]..."},
    .description =
        "Have the daemon optimize and store shaders ahead of their use, making way\n"
        "for games. The daemon is started if need be. An archive gives what the layer\n"
        "will ask for. A file gives that too, and what 'get' will ask for. With options\n"
        "for the optimizer every module is stored, but not for the layer. What an\n"
        "earlier run did is skipped.\n\n"
        "Example: spvcache warm ~/games/quake/shaders\n",
    .options = options,
    .optimizer = &settings.optimizer,
    .operands = OPERANDS_WORDS,
    .check = check,
    .main = run,
};
