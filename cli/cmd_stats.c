/* spvcache stats */
#include "base/text.h"
#include "cli/command.h"
#include "clients/lib/control.h"
#include "tools/common/daemon.h"
#include "tools/common/terminal.h"
#include "tools/stats/views.h"

#include <poll.h>
#include <unistd.h>

#define CLEAR_SCREEN "\033[H\033[J"

enum { WATCHED_APPLICATIONS = 5 /* so that the summary seldom scrolls */ };

static bool shows_summary(const Options *options)
{
    return !options->json && !options->prometheus && !options->verbose && isatty(STDOUT_FILENO);
}

static ExitStatus show(const Options *options)
{
    Snapshot snapshot;
    snapshot_take(&snapshot);
    if (options->watch_ms && !options->json && terminal_is_live(stdout))
        fputs(CLEAR_SCREEN, stdout);
    if (shows_summary(options))
        stats_print_summary(&snapshot, options->watch_ms ? WATCHED_APPLICATIONS : SIZE_MAX);
    else if (options->json)
        stats_print_json(&snapshot);
    else if (options->prometheus)
        stats_print_prometheus(&snapshot);
    else
        stats_print_list(&snapshot);
    text_flush_output();

    /* A daemon that has left for want of work is nothing for a monitor to raise alarm about. */
    bool done = snapshot.answered || (options->prometheus && snapshot_found_no_daemon(&snapshot));
    if (!done)
        text_complain("%s", snapshot.failure.reason);
    if (!done && snapshot.totals.size > 0 && !options->json)
        text_complain("these are the totals that the last one saved");
    snapshot_release(&snapshot);
    return done ? EXIT_DONE : EXIT_FAILED;
}

/* Outlasts the daemon, and ends only with a signal or when nobody takes its output. */
static ExitStatus watch(const Options *options)
{
    for (;;) {
        show(options);
        if (!options->json && !terminal_is_live(stdout))
            putchar('\n');
        struct pollfd output = {.fd = STDOUT_FILENO};
        if (text_flush_output() != 0 || poll(&output, 1, (int)options->watch_ms) > 0)
            return EXIT_FAILED;
    }
}

static void note_since(void *keeps_totals, const ProtocolStat *stat)
{
    *(bool *)keeps_totals |= protocol_is_text(stat->name, "since");
}

static ExitStatus zero(void)
{
    SpvcacheClient *client = daemon_open_client(DAEMON_PATIENT_MS);
    Attempt attempt;
    bool keeps_totals = false;
    /* Only the daemon writes in the cache folder, so this needs one. */
    bool done = daemon_ensure(client, &attempt);
    if (done) {
        attempt = daemon_attempt(DAEMON_PATIENT_MS);
        done = control_stats(client, note_since, &keeps_totals, &attempt) &&
               (keeps_totals ||
                attempt_fail(&attempt, SPVCACHE_FAILED, 0,
                             "the daemon is of an older release; use 'spvcache stop' first")) &&
               control_order(client, PROTOCOL_ZERO, &attempt);
    }
    spvcache_close(client);
    if (!done)
        text_complain("cannot zero the counters: %s", attempt.reason);
    return done && history_zero() ? EXIT_DONE : EXIT_FAILED;
}

static ExitStatus run(const Options *options)
{
    if (options->zero)
        return zero();
    return options->watch_ms ? watch(options) : show(options);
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
    .option_groups = OPTIONS_STATS | OPTIONS_JSON,
    .run = run,
};
