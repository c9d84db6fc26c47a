#include "tools/stats/stats.h"

#include "clients/lib/control.h"
#include "tools/common/daemon.h"
#include "tools/common/terminal.h"
#include "tools/common/text.h"
#include "tools/stats/views.h"

#include <poll.h>
#include <unistd.h>

#define CLEAR_SCREEN "\033[H\033[J"

enum { WATCHED_APPLICATIONS = 5 /* so that the summary seldom scrolls */ };

static bool shows_summary(const StatsSettings *settings)
{
    return !settings->json && !settings->prometheus && !settings->verbose && isatty(STDOUT_FILENO);
}

static bool show_once(const StatsSettings *settings)
{
    Snapshot snapshot;
    snapshot_take(&snapshot);
    if (settings->watch_ms && !settings->json && terminal_is_live(stdout))
        fputs(CLEAR_SCREEN, stdout);
    if (shows_summary(settings))
        stats_print_summary(&snapshot, settings->watch_ms ? WATCHED_APPLICATIONS : SIZE_MAX);
    else if (settings->json)
        stats_print_json(&snapshot);
    else if (settings->prometheus)
        stats_print_prometheus(&snapshot);
    else
        stats_print_list(&snapshot);
    text_flush_output();

    /* A daemon that has left for want of work is nothing for a monitor to raise alarm about. */
    bool done = snapshot.answered || (settings->prometheus && snapshot_found_no_daemon(&snapshot));
    if (!done)
        text_complain("%s", snapshot.failure.reason);
    if (!done && snapshot.totals.size > 0 && !settings->json)
        text_complain("these are the totals that the last one saved");
    snapshot_release(&snapshot);
    return done;
}

bool stats_show(const StatsSettings *settings)
{
    if (!settings->watch_ms)
        return show_once(settings);
    for (;;) {
        show_once(settings);
        if (!settings->json && !terminal_is_live(stdout))
            putchar('\n');
        struct pollfd output = {.fd = STDOUT_FILENO};
        if (text_flush_output() != 0 || poll(&output, 1, (int)settings->watch_ms) > 0)
            return false;
    }
}

bool stats_zero(void)
{
    SpvcacheClient *client = daemon_open_client(DAEMON_PATIENT_MS);
    Attempt attempt;
    bool done = daemon_ensure(client, &attempt) && control_order(client, PROTOCOL_ZERO, &attempt);
    spvcache_close(client);
    return done ? history_zero() : text_complain("cannot zero the counters: %s", attempt.reason);
}
