/* Finds the daemon, or starts one by the procedure in protocol/location.h. */
#include "tools/common/daemon.h"

#include "clients/lib/client.h"
#include "clients/lib/control.h"
#include "passes/optimize.h"
#include "protocol/counts.h"
#include "protocol/location.h"
#include "tools/common/alloc.h"
#include "tools/common/daemon_start.h"
#include "tools/common/text.h"

#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

enum { START_TIMEOUT_MS = 10000, RECONNECT_MS = 2, RESTART_MS = 250 };

static void warn_of_mistake(void *context, const SettingsProblem *problem)
{
    (void)context;
    text_complain("warning: %s", problem->text);
}

static uint32_t choose_timeout(uint32_t usual_ms)
{
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    bool is_first = !atomic_flag_test_and_set(&has_warned);
    Settings settings;
    settings_load(&settings, &(SettingsRequest){.report = is_first ? warn_of_mistake : NULL});
    uint32_t chosen_ms = client_timeout(&settings, usual_ms);
    /* A short time in the file is meant for games, and would make every warm-up fail. */
    bool is_from_file = settings.values[SETTING_TIMEOUT].origin == SETTING_FROM_FILE;
    return is_from_file && chosen_ms < usual_ms ? usual_ms : chosen_ms;
}

SpvcacheClient *daemon_open_client(uint32_t timeout_ms)
{
    const SpvcacheConfig config = {
        .struct_size = sizeof config,
        .application = "spvcache",
        .timeout_ms = choose_timeout(timeout_ms),
    };
    return alloc_checked(spvcache_open(&config));
}

Attempt daemon_attempt(uint32_t timeout_ms)
{
    return attempt_begin(choose_timeout(timeout_ms));
}

/* The second question finds out a daemon that answered the first on its way out. */
static bool answers(SpvcacheClient *client, bool *has_our_optimizer, Attempt *attempt)
{
    *attempt = daemon_attempt(DAEMON_BRIEF_MS);
    ControlReply reply;
    if (!control_stats(client, NULL, NULL, attempt) ||
        !control_fetch_stats(client, PROTOCOL_STATS, &reply, attempt))
        return false;
    char ours[sizeof "0123456789abcdef"];
    snprintf(ours, sizeof ours, "%016" PRIx64, optimizer_version());
    ProtocolStat theirs = counts_find((ProtocolBytes){reply.body, reply.size}, "optimizer_version");
    *has_our_optimizer = protocol_is_text(theirs.text, ours);
    free(reply.body);
    return true;
}

static bool ensure(SpvcacheClient *client, int idle_seconds, bool *has_our_optimizer,
                   Attempt *failure)
{
    int64_t deadline_ms = attempt_clock_ms() + START_TIMEOUT_MS;
    int64_t next_start_ms = 0;
    DaemonStart start = {0};
    bool found = false;
    while (!(found = answers(client, has_our_optimizer, failure)) &&
           failure->status == SPVCACHE_UNAVAILABLE) {
        int64_t now_ms = attempt_clock_ms();
        bool ended = daemon_start_has_ended(&start);
        /* Another daemon was starting, or leaving, or ours was stopped. It may yet be needed. */
        bool gave_way = start.status == PROTOCOL_EXIT_ALREADY_RUNNING || start.status == 0;
        if ((ended && !gave_way) || now_ms >= deadline_ms) {
            daemon_start_explain(&start, failure);
            break;
        }
        if ((start.pid == 0 || ended) && now_ms >= next_start_ms) {
            next_start_ms = now_ms + RESTART_MS;
            daemon_start_release(&start);
            if (!daemon_start_begin(&start, idle_seconds, failure))
                break;
        }
        poll(NULL, 0, RECONNECT_MS);
    }
    daemon_start_release(&start);
    return found;
}

bool daemon_ensure(SpvcacheClient *client, Attempt *attempt)
{
    bool has_our_optimizer = false;
    if (!ensure(client, PROTOCOL_ON_DEMAND_IDLE_SECONDS, &has_our_optimizer, attempt))
        return false;
    *attempt = daemon_attempt(DAEMON_PATIENT_MS);
    if (!has_our_optimizer)
        text_complain("warning: the daemon has another version of the optimizer, so its results "
                      "may differ from those of 'opt'; after an upgrade, use 'spvcache stop'");
    return true;
}

bool daemon_ensure_idling(SpvcacheClient *client, int idle_seconds, Attempt *failure)
{
    return ensure(client, idle_seconds, &(bool){false}, failure);
}

bool daemon_count_entries(SpvcacheClient *client, uint64_t *count, Attempt *attempt)
{
    ControlReply reply;
    bool answered = control_fetch_stats(client, PROTOCOL_STATS, &reply, attempt);
    *count = answered ? counts_find((ProtocolBytes){reply.body, reply.size}, "entries").number : 0;
    free(reply.body);
    return answered;
}

bool daemon_ask_to_stop(void)
{
    SpvcacheClient *client = daemon_open_client(DAEMON_PATIENT_MS);
    Attempt attempt = daemon_attempt(DAEMON_BRIEF_MS);
    /* Ask something quick first: a frozen daemon should not get the time that stopping needs. */
    bool stopped = control_stats(client, NULL, NULL, &attempt);
    if (stopped) {
        attempt = daemon_attempt(DAEMON_PATIENT_MS);
        stopped = control_order(client, PROTOCOL_STOP, &attempt);
    }
    spvcache_close(client);
    if (!stopped)
        text_complain("%s", attempt.reason);
    return stopped || attempt.status == SPVCACHE_UNAVAILABLE;
}
