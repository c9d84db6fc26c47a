/* A warm-up is named by the daemon's clock at its start, so the daemon keeps no record of it. */
#include "clients/lib/warm_up.h"

#include "clients/lib/client.h"
#include "clients/lib/control.h"
#include "protocol/counts.h"

#include <stdlib.h>

static bool check(SpvcacheClient *client, bool begins, WarmUpState *state, Attempt *attempt)
{
    *state = (WarmUpState){0};
    ControlReply reply;
    if (!control_fetch_stats(client, PROTOCOL_FLUSH, &reply, attempt))
        return false;
    ProtocolBytes stats = {reply.body, reply.size};
    if (begins)
        atomic_store(&client->warm_up, counts_find(stats, "clock").number);
    uint64_t warm_up = atomic_load(&client->warm_up);
    *state = (WarmUpState){
        .generation = counts_find(stats, "generation").number,
        .optimizer_version = counts_find(stats, "optimizer_version").number,
        .entries = counts_find(stats, "entries").number,
        .bytes = counts_find(stats, "bytes").number,
        .max_bytes = counts_find(stats, "max_bytes").number,
        .disk_percent = counts_find(stats, "disk_percent").number,
        .intact = warm_up > counts_find(stats, "lost_until").number,
        .full = warm_up != 0 && warm_up <= counts_find(stats, "full_until").number,
    };
    free(reply.body);
    return true;
}

bool warm_up_begin(SpvcacheClient *client, WarmUpState *state, Attempt *attempt)
{
    return check(client, true, state, attempt);
}

bool warm_up_check(SpvcacheClient *client, WarmUpState *state, Attempt *attempt)
{
    return check(client, false, state, attempt);
}
