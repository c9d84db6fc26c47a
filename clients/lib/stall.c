/*
 * A running daemon answers a request for statistics at once, however busy its workers are. One that
 * does not is stalled: the question stays with it, and calls look for the answer without waiting.
 */
#include "clients/lib/stall.h"

#include "clients/lib/client.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

enum { PROBE_TIMEOUT_MS = 50, LOOK_INTERVAL_MS = 2 };

/* NULL on failure. A daemon that has hung up shows in the wait that follows. */
static Connection *send_probe(SpvcacheClient *client, Attempt *attempt)
{
    Connection *probe = client_dial(client, attempt);
    if (probe) {
        uint8_t header[PROTOCOL_HEADER_SIZE];
        protocol_encode_header(header, &(ProtocolHeader){.type = PROTOCOL_STATS, .id = 1});
        send(probe->fd, header, sizeof header, MSG_DONTWAIT | MSG_NOSIGNAL);
    }
    return probe;
}

static bool is_answered(const Connection *probe, const Attempt *attempt)
{
    struct pollfd watch = {.fd = probe->fd, .events = POLLIN};
    int ready = 0;
    while ((ready = poll(&watch, 1, attempt_remaining_ms(attempt))) < 0 && errno == EINTR)
        continue;
    return ready > 0;
}

/* Takes `probe`, or with NULL sends one. True unless the daemon is there and silent. */
static bool look(SpvcacheClient *client, Connection *probe, Attempt *attempt)
{
    if (!probe)
        probe = send_probe(client, attempt);
    /* Connecting times out when the daemon's backlog is full. */
    bool silent = probe ? !is_answered(probe, attempt) : attempt->status == SPVCACHE_TIMED_OUT;
    atomic_store(&client->next_look_ms, silent ? attempt_clock_ms() + LOOK_INTERVAL_MS : 0);
    if (probe && silent)
        probe = atomic_exchange(&client->probe, probe);
    connection_close(probe);
    return !silent;
}

void stall_investigate(SpvcacheClient *client)
{
    Attempt attempt = attempt_begin(PROBE_TIMEOUT_MS);
    if (atomic_load(&client->next_look_ms) == 0)
        look(client, NULL, &attempt);
}

/* Of the threads that come in one interval, the first looks. */
static bool has_recovered(SpvcacheClient *client, int64_t next_look_ms)
{
    int64_t now_ms = attempt_clock_ms();
    if (now_ms < next_look_ms)
        return false;
    if (!atomic_compare_exchange_strong(&client->next_look_ms, &next_look_ms,
                                        now_ms + LOOK_INTERVAL_MS))
        return next_look_ms == 0;
    Attempt without_waiting = {0};
    return look(client, connection_if_ours(atomic_exchange(&client->probe, NULL)),
                &without_waiting);
}

bool stall_is_over(SpvcacheClient *client, Attempt *attempt)
{
    int64_t next_look_ms = client ? atomic_load(&client->next_look_ms) : 0;
    return next_look_ms == 0 || has_recovered(client, next_look_ms) ||
           attempt_fail(attempt, SPVCACHE_TIMED_OUT, 0,
                        "the daemon did not answer an earlier request and is still silent");
}
