/* Finds the daemon, or starts one by the procedure in protocol/location.h. */
#include "clients/cli/daemon.h"

#include "clients/cli/alloc.h"
#include "clients/cli/launch.h"
#include "clients/lib/client.h"
#include "clients/lib/control.h"
#include "protocol/location.h"

#include <poll.h>

enum { START_TIMEOUT_MS = 10000, RECONNECT_MS = 2, RELAUNCH_MS = 250 };

SpvcacheClient *daemon_open_client(uint32_t timeout_ms)
{
    const SpvcacheConfig config = {
        .struct_size = sizeof config,
        .application = "spvcache",
        .timeout_ms = client_timeout_from_environment(timeout_ms),
    };
    return alloc_checked(spvcache_open(&config));
}

Attempt daemon_attempt(uint32_t timeout_ms)
{
    return attempt_begin(client_timeout_from_environment(timeout_ms));
}

static bool answers(SpvcacheClient *client, Attempt *attempt)
{
    *attempt = daemon_attempt(DAEMON_BRIEF_MS);
    return control_stats(client, NULL, NULL, attempt);
}

bool daemon_ensure(SpvcacheClient *client, Attempt *failure)
{
    return daemon_ensure_idling(client, PROTOCOL_ON_DEMAND_IDLE_SECONDS, failure);
}

bool daemon_ensure_idling(SpvcacheClient *client, int idle_seconds, Attempt *failure)
{
    int64_t deadline_ms = attempt_clock_ms() + START_TIMEOUT_MS;
    int64_t next_launch_ms = 0;
    Launch launch = {0};
    bool found = false;
    while (!(found = answers(client, failure)) && failure->status == SPVCACHE_UNAVAILABLE) {
        int64_t now_ms = attempt_clock_ms();
        bool ended = launch_has_ended(&launch);
        /* Another daemon was starting, or leaving. In the second case ours is needed after all. */
        bool gave_way = launch.status == PROTOCOL_EXIT_ALREADY_RUNNING;
        if ((ended && !gave_way) || now_ms >= deadline_ms) {
            launch_explain(&launch, failure);
            break;
        }
        if ((launch.pid == 0 || ended) && now_ms >= next_launch_ms) {
            next_launch_ms = now_ms + RELAUNCH_MS;
            launch_release(&launch);
            if (!launch_start(&launch, idle_seconds, failure))
                break;
        }
        poll(NULL, 0, RECONNECT_MS);
    }
    launch_release(&launch);
    return found;
}
