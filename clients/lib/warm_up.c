/* A warm-up is named by the daemon's clock at its start, so the daemon keeps no record of it. */
#include "clients/lib/warm_up.h"

#include "clients/lib/client.h"
#include "clients/lib/control.h"

typedef struct Reading {
    WarmUpState state;
    uint64_t clock;
    uint64_t lost_until;
    uint64_t full_until;
} Reading;

static void read_stat(void *context, const ProtocolStat *stat)
{
    Reading *reading = context;
    const struct {
        const char *name;
        uint64_t *value;
    } fields[] = {
        {"generation", &reading->state.generation},
        {"optimizer_version", &reading->state.optimizer_version},
        {"entries", &reading->state.entries},
        {"bytes", &reading->state.bytes},
        {"max_bytes", &reading->state.max_bytes},
        {"disk_percent", &reading->state.disk_percent},
        {"clock", &reading->clock},
        {"lost_until", &reading->lost_until},
        {"full_until", &reading->full_until},
    };
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        if (protocol_is_text(stat->name, fields[i].name))
            *fields[i].value = stat->number;
}

static bool check(SpvcacheClient *client, bool begins, WarmUpState *state, Attempt *attempt)
{
    Reading reading = {0};
    *state = reading.state;
    if (!control_flush(client, read_stat, &reading, attempt))
        return false;
    if (begins)
        atomic_store(&client->warm_up, reading.clock);
    uint64_t warm_up = atomic_load(&client->warm_up);
    *state = reading.state;
    state->intact = warm_up > reading.lost_until;
    state->full = warm_up != 0 && warm_up <= reading.full_until;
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
