/* spvcache list and spvcache clear, which take the same filters. */
#include "cli/command.h"
#include "protocol/deny.h"
#include "settings/units.h"
#include "tools/common/text.h"
#include "tools/entries/entries.h"
#include "tools/entries/recordings.h"

static EntriesSettings settings;
static bool all_recordings;
static const char *game;

static bool read_age(const Option *option, const char *value)
{
    if (settings.has_age)
        return text_complain("--older-than is given twice");
    settings.has_age = true;
    return options_check_time(option, value) &&
           (units_parse_time(value, UNITS_NEEDED, &settings.age_ms) ||
            text_complain("--older-than needs a time with a unit, such as 30d or 12h, not '%s'",
                          value));
}

static const Option options[] = {
    {"app", "NAME", "only the entries that this application made", .text = &settings.application},
    {"older-than", "TIME", "only those last used longer ago than this, such as 30d",
     .read = read_age},
    {"hash", "HASH", "only those of the shader with this hash", .text = &settings.hash},
    OPTIONS_RECORDINGS(&all_recordings, &game),
    OPTION_JSON(&settings.json),
    {0},
};

static bool check(const Arguments *arguments)
{
    (void)arguments;
    if ((all_recordings || game) && (settings.application || settings.has_age || settings.hash))
        return text_complain("--app, --older-than and --hash select entries, not recordings");
    return !settings.hash || protocol_read_hash(settings.hash, &(ProtocolHash){0}) ||
           text_complain("--hash needs %d hexadecimal digits, not '%s'", PROTOCOL_HASH_DIGITS,
                         settings.hash);
}

static ExitStatus run_list(const Arguments *arguments)
{
    (void)arguments;
    bool is_done =
        all_recordings || game ? recordings_list(game, settings.json) : entries_list(&settings);
    return is_done ? EXIT_DONE : EXIT_FAILED;
}

static ExitStatus run_clear(const Arguments *arguments)
{
    (void)arguments;
    bool is_done =
        all_recordings || game ? recordings_clear(game, settings.json) : entries_clear(&settings);
    return is_done ? EXIT_DONE : EXIT_FAILED;
}

const Command command_list = {
    .name = "list",
    .summary = "show your entries in the cache, or your games' recordings",
    .usage = {"[--app NAME] [--older-than TIME] [--hash HASH] [--json]",
              "--recordings|--game GAME [--json]"},
    .description =
        "Show your entries in the cache, one a line: the original's hash, what became of it, the\n"
        "sizes, the time since its last use, the application, and any options or reason. With the\n"
        "same filters, 'spvcache clear' removes what this shows. The daemon is started if need "
        "be.\n"
        "With --recordings or --game, show the recordings of games' pipelines instead.\n\n"
        "Example: spvcache list --older-than 30d\n",
    .options = options,
    .check = check,
    .main = run_list,
};

const Command command_clear = {
    .name = "clear",
    .summary = "remove your entries from the cache, or your games' recordings",
    .usage = {"[--app NAME] [--older-than TIME] [--hash HASH] [--json]",
              "--recordings|--game GAME [--json]"},
    .description =
        "Remove all your entries from the cache, or those that pass every filter given. With the\n"
        "same filters, 'spvcache list' shows what would go. The daemon is started if need be.\n"
        "Recordings go only with --recordings or --game, which leave the cache as it is.\n\n"
        "Example: spvcache clear --older-than 30d\n",
    .options = options,
    .check = check,
    .main = run_clear,
};
