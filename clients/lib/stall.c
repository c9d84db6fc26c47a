/* A running daemon answers a request for statistics at once, however busy its workers are. */
#include "clients/lib/stall.h"

#include "clients/lib/client.h"
#include "clients/lib/control.h"

enum { PROBE_TIMEOUT_MS = 50, PROBE_INTERVAL_MS = 1000 };

void stall_investigate(SpvcacheClient *client)
{
    Attempt probe = attempt_begin(PROBE_TIMEOUT_MS);
    bool stalled = !control_stats(client, NULL, NULL, &probe) && probe.status == SPVCACHE_TIMED_OUT;
    atomic_store(&client->next_probe_ms, stalled ? attempt_clock_ms() + PROBE_INTERVAL_MS : 0);
}

bool stall_is_over(SpvcacheClient *client, Attempt *attempt)
{
    int64_t next_probe_ms = client ? atomic_load(&client->next_probe_ms) : 0;
    if (next_probe_ms == 0)
        return true;
    if (attempt_clock_ms() >= next_probe_ms)
        stall_investigate(client);
    return atomic_load(&client->next_probe_ms) == 0 ||
           attempt_fail(attempt, SPVCACHE_TIMED_OUT, 0,
                        "the daemon did not answer an earlier request and is still silent");
}
