/* spvcache precompile */
#include "cli/command.h"
#include "settings/units.h"
#include "tools/common/text.h"
#include "tools/precompile/precompile.h"

enum { MEBIBYTE = 1 << 20, LEAST_MEGABYTES = 16, MOST_MEGABYTES = 1 << 20 };

static PrecompileSettings settings;
static bool now;
static bool when_idle;

static bool read_memory(const Option *option, const char *value)
{
    uint64_t bytes = 0;
    if (!units_parse_size(value, &bytes) || bytes / MEBIBYTE < LEAST_MEGABYTES ||
        bytes / MEBIBYTE > MOST_MEGABYTES)
        return text_complain("--%s takes a size from 16M to 1T, not '%s'", option->name, value);
    settings.megabytes = (unsigned)(bytes / MEBIBYTE);
    return true;
}

static const Option options[] = {
    {"jobs", "N", "compile in N processes at once (default: one per core)", 'j',
     .jobs = &settings.jobs},
    {"timeout", "TIME", "skip a pipeline that takes longer than this (default: 2m)",
     .timeout_ms = &settings.timeout_ms},
    {"max-memory", "SIZE", "skip a pipeline that needs more memory than this (default: 4G)",
     .read = read_memory},
    {"retry", NULL, "try every pipeline, whatever earlier runs found", .flag = &settings.retries},
    {"now", NULL, "do not pause while a game runs", .flag = &now},
    {"when-idle", NULL, "also pause on battery and while the machine is busy", .flag = &when_idle},
    {"steam", NULL, "take the archives of these Steam applications, or of all",
     .flag = &settings.steam},
    OPTION_JSON(&settings.json),
    {"progress-json", NULL, "report progress and the summary in JSON, one object a line",
     .flag = &settings.progress_json},
    {0},
};

static bool check(const Arguments *arguments)
{
    if (now && when_idle)
        return text_complain("give --now or --when-idle, not both");
    return !settings.steam || options_check_steam_ids(arguments);
}

static ExitStatus run(const Arguments *arguments)
{
    settings.inputs = arguments->words;
    settings.input_count = arguments->count;
    settings.pause = now ? PAUSE_NEVER : when_idle ? PAUSE_UNLESS_IDLE : PAUSE_FOR_GAMES;
    return precompile_run(&settings) ? EXIT_DONE : EXIT_FAILED;
}

const Command command_precompile = {
    .name = "precompile",
    .summary = "compile games' pipelines into the driver's cache before play",
    .usage = {"[OPTION]... [GAME|ARCHIVE]...", "[OPTION]... --steam [APPID]..."},
    .description =
        "Create the pipelines that 'spvcache run' has recorded, so that the graphics driver has\n"
        "them when the game asks. GAME is a name, a part of one, or a Steam id; with none, every\n"
        "game is done. ARCHIVE is a Fossilize archive, or a folder of them. Ctrl-C is safe. The\n"
        "exit status is 1 if a pipeline that the device supports is not in the driver's cache.\n\n"
        "Example: spvcache precompile\n",
    .options = options,
    .operands = OPERANDS_WORDS,
    .check = check,
    .main = run,
};
