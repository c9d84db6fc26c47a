/* spvcache stats */
#include "cli/command.h"
#include "settings/units.h"
#include "tools/common/text.h"
#include "tools/stats/stats.h"

static StatsSettings settings;
static bool zero;

static bool read_interval(const Option *option, const char *value)
{
    enum { LEAST_MS = 10, MOST_MS = 24 * 60 * 60 * 1000 };
    uint64_t ms = 0;
    if (!units_parse_time(value, UNITS_SECONDS, &ms) || ms < LEAST_MS || ms > MOST_MS)
        return text_complain("--watch needs a time from 10ms to 1d, not '%s'", value);
    settings.watch_ms = (unsigned)ms;
    return options_check_time(option, value);
}

static const Option options[] = {
    {"verbose", NULL, "list every counter by name, also on a terminal", 'v',
     .flag = &settings.verbose},
    {"watch", "[TIME]", "show them again at this interval (default: 1s)", .usual_value = "1s",
     .read = read_interval},
    {"prometheus", NULL, "print the totals in Prometheus's text format",
     .flag = &settings.prometheus},
    {"zero", NULL, "set your counters and totals to zero; the cache stays", .flag = &zero},
    OPTION_JSON(&settings.json),
    {0},
};

static bool check(const Arguments *arguments)
{
    (void)arguments;
    if (settings.verbose + settings.json + settings.prometheus + zero > 1)
        return text_complain("give only one of --verbose, --json, --prometheus and --zero");
    return !settings.watch_ms || !(settings.prometheus || zero) ||
           text_complain("--watch goes with neither --prometheus nor --zero");
}

static ExitStatus run(const Arguments *arguments)
{
    (void)arguments;
    return (zero ? stats_zero() : stats_show(&settings)) ? EXIT_DONE : EXIT_FAILED;
}

const Command command_stats = {
    .name = "stats",
    .summary = "show the totals of all launches, the cache's size and other counters",
    .usage = {"[--verbose | --json] [--watch [TIME]]", "--prometheus | --zero"},
    .description =
        "Show the pipelines of all launches: how many the driver had, how many it\n"
        "compiled, and the time in the driver and waiting for spvcache. Then the\n"
        "daemon's requests, the size of the cache, latencies, and why shaders were left\n"
        "unchanged. A terminal gets a summary of the totals; a pipe gets every counter\n"
        "by name. If no daemon is running, it shows the totals that the last one saved,\n"
        "and the status is 1.\n\n"
        "Example: spvcache stats --json\n",
    .options = options,
    .check = check,
    .main = run,
};
