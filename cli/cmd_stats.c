/* spvcache stats */
#include "cli/command.h"
#include "clients/lib/control.h"
#include "settings/units.h"
#include "tools/common/daemon.h"
#include "tools/common/terminal.h"
#include "tools/common/text.h"
#include "tools/stats/views.h"

#include <poll.h>
#include <unistd.h>

#define CLEAR_SCREEN "\033[H\033[J"

enum { WATCHED_APPLICATIONS = 5 /* so that the summary seldom scrolls */ };

static unsigned watch_ms; /* 0 to show them once */
static bool verbose;
static bool json;
static bool prometheus;
static bool zero;

static bool read_interval(const Option *option, const char *value)
{
    enum { LEAST_MS = 10, MOST_MS = 24 * 60 * 60 * 1000 };
    uint64_t ms = 0;
    if (!units_parse_time(value, UNITS_SECONDS, &ms) || ms < LEAST_MS || ms > MOST_MS)
        return text_complain("--watch needs a time from 10ms to 1d, not '%s'", value);
    watch_ms = (unsigned)ms;
    return options_check_time(option, value);
}

static const Option options[] = {
    {"verbose", NULL, "list every counter by name, also on a terminal", 'v', .flag = &verbose},
    {"watch", "[TIME]", "show them again at this interval (default: 1s)", .usual_value = "1s",
     .read = read_interval},
    {"prometheus", NULL, "print the totals in Prometheus's text format", .flag = &prometheus},
    {"zero", NULL, "set your counters and totals to zero; the cache stays", .flag = &zero},
    OPTION_JSON(&json),
    {0},
};

static bool check(const Arguments *arguments)
{
    (void)arguments;
    if (verbose + json + prometheus + zero > 1)
        return text_complain("give only one of --verbose, --json, --prometheus and --zero");
    return !watch_ms || !(prometheus || zero) ||
           text_complain("--watch goes with neither --prometheus nor --zero");
}

static bool shows_summary(void)
{
    return !json && !prometheus && !verbose && isatty(STDOUT_FILENO);
}

static bool show_once(void)
{
    Snapshot snapshot;
    snapshot_take(&snapshot);
    if (watch_ms && !json && terminal_is_live(stdout))
        fputs(CLEAR_SCREEN, stdout);
    if (shows_summary())
        stats_print_summary(&snapshot, watch_ms ? WATCHED_APPLICATIONS : SIZE_MAX);
    else if (json)
        stats_print_json(&snapshot);
    else if (prometheus)
        stats_print_prometheus(&snapshot);
    else
        stats_print_list(&snapshot);
    text_flush_output();

    /* A daemon that has left for want of work is nothing for a monitor to raise alarm about. */
    bool done = snapshot.answered || (prometheus && snapshot_found_no_daemon(&snapshot));
    if (!done)
        text_complain("%s", snapshot.failure.reason);
    if (!done && snapshot.totals.size > 0 && !json)
        text_complain("these are the totals that the last one saved");
    snapshot_release(&snapshot);
    return done;
}

/* This outlasts the daemon, and ends only with a signal or when nobody takes the output. */
static bool watch(void)
{
    for (;;) {
        show_once();
        if (!json && !terminal_is_live(stdout))
            putchar('\n');
        struct pollfd output = {.fd = STDOUT_FILENO};
        if (text_flush_output() != 0 || poll(&output, 1, (int)watch_ms) > 0)
            return false;
    }
}

/* Starts a daemon if need be, since nothing else writes in the cache folder. */
static bool set_to_zero(void)
{
    SpvcacheClient *client = daemon_open_client(DAEMON_PATIENT_MS);
    Attempt attempt;
    bool done = daemon_ensure(client, &attempt) && control_order(client, PROTOCOL_ZERO, &attempt);
    spvcache_close(client);
    return done ? history_zero() : text_complain("cannot zero the counters: %s", attempt.reason);
}

static ExitStatus run(const Arguments *arguments)
{
    (void)arguments;
    bool done = zero ? set_to_zero() : watch_ms ? watch() : show_once();
    return done ? EXIT_DONE : EXIT_FAILED;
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
