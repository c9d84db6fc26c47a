/* Counts what clients hold. The user who holds most gives way, with its most stalled client. */
#include "daemon/clients/budget.h"

#include <sys/resource.h>

enum {
    MAX_CONNECTIONS = 4096,
    MAX_BUFFERED_BYTES = 256 << 20,
    SPARE_BYTES = 64 << 20, /* up to here, buffers keep their room for the next request */
    OWN_DESCRIPTORS = 48,   /* the loop, the store while it is copied, a worker that starts */
    DESCRIPTORS_PER_WORKER = 2 * PROTOCOL_PRIORITY_COUNT, /* its socket, and an ending one's */
};

void budget_init(Budget *budget, unsigned workers)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_NOFILE, &limit);
    if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max}) == 0) {
        limit.rlim_cur = limit.rlim_max;
    }
    rlim_t kept = OWN_DESCRIPTORS + (rlim_t)workers * DESCRIPTORS_PER_WORKER;
    rlim_t left = limit.rlim_cur > 2 * kept ? limit.rlim_cur - kept : limit.rlim_cur / 2;
    *budget = (Budget){.max_connections = left < MAX_CONNECTIONS ? left : MAX_CONNECTIONS};
}

static void set_buffered_bytes(Budget *budget, Client *client, size_t bytes)
{
    size_t change = bytes - client->buffered_bytes; /* wraps round to subtract */
    client->buffered_bytes = bytes;
    client->user->buffered_bytes += change;
    budget->buffered_bytes += change;
}

static size_t capacity_of(const Client *client)
{
    return client->channel.stream.in.capacity + client->channel.stream.out.capacity;
}

void budget_add(Budget *budget, Client *client)
{
    LIST_INSERT_HEAD(&budget->clients, client, in_set);
    client->user->connections++;
    budget->connections++;
}

void budget_remove(Budget *budget, Client *client)
{
    LIST_REMOVE(client, in_set);
    set_buffered_bytes(budget, client, 0);
    client->user->connections--;
    budget->connections--;
}

static void trim(Budget *budget, Client *client)
{
    stream_trim(&client->channel.stream);
    set_buffered_bytes(budget, client, capacity_of(client));
}

void budget_count_buffers(Budget *budget, Client *client)
{
    set_buffered_bytes(budget, client, capacity_of(client));
    if (budget->buffered_bytes > SPARE_BYTES) {
        trim(budget, client);
    }
}

void budget_trim(Budget *budget)
{
    for (Client *each = LIST_FIRST(&budget->clients); each; each = LIST_NEXT(each, in_set)) {
        trim(budget, each);
    }
}

typedef enum Resource { RESOURCE_DESCRIPTORS, RESOURCE_MEMORY } Resource;

static size_t held_by(const User *user, Resource resource)
{
    return resource == RESOURCE_MEMORY ? user->buffered_bytes : user->connections;
}

/* Among one user's clients, that with the highest score is closed first. */
static double score(const Client *client, Resource resource, uint64_t now_ms)
{
    double stalled_ms = (double)(now_ms - client->progress_ms) + 1;
    if (resource == RESOURCE_MEMORY) {
        return (double)client_held_bytes(client) * stalled_ms;
    }
    return client->pending_replies > 0 ? -1 / stalled_ms : stalled_ms;
}

/* Of equal users, that of the newest client; of equal clients, the oldest. There is a client. */
static Client *choose(const Budget *budget, Resource resource, uint64_t now_ms)
{
    Client *chosen = LIST_FIRST(&budget->clients);
    for (Client *each = chosen; each; each = LIST_NEXT(each, in_set)) {
        if (each->user == chosen->user
                ? score(each, resource, now_ms) >= score(chosen, resource, now_ms)
                : held_by(each->user, resource) > held_by(chosen->user, resource)) {
            chosen = each;
        }
    }
    return chosen;
}

Client *budget_excess_connection(const Budget *budget, uint64_t now_ms)
{
    return budget->connections > budget->max_connections
               ? choose(budget, RESOURCE_DESCRIPTORS, now_ms)
               : NULL;
}

Client *budget_excess_buffers(Budget *budget, uint64_t now_ms)
{
    if (budget->buffered_bytes > MAX_BUFFERED_BYTES) {
        budget_trim(budget);
    }
    return budget->buffered_bytes > MAX_BUFFERED_BYTES ? choose(budget, RESOURCE_MEMORY, now_ms)
                                                       : NULL;
}
