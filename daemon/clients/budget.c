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

void budget_trim(Budget *budget, Client *client)
{
    stream_trim(&client->channel.stream);
    set_buffered_bytes(budget, client, capacity_of(client));
}

void budget_count_buffers(Budget *budget, Client *client)
{
    set_buffered_bytes(budget, client, capacity_of(client));
    if (budget->buffered_bytes > SPARE_BYTES) {
        budget_trim(budget, client);
    }
}

/* Among one user's clients, that with the highest score is closed first. */
typedef double Score(const Client *client, double stalled_ms);

static double score_for_descriptors(const Client *client, double stalled_ms)
{
    return client->pending_replies > 0 ? -1 / stalled_ms : stalled_ms;
}

static double score_for_memory(const Client *client, double stalled_ms)
{
    size_t held = client_held_bytes(client);
    /* Spare room alone puts a client after all that hold bytes. */
    return held > 0 ? (double)held * stalled_ms
                    : (double)client->buffered_bytes - MAX_BUFFERED_BYTES;
}

/* Of equals, the oldest. The user has a client. */
static Client *highest_scoring(const Budget *budget, const User *user, Score *score_of,
                               uint64_t now_ms)
{
    Client *highest = NULL;
    double highest_score = 0;
    for (Client *each = LIST_FIRST(&budget->clients); each; each = LIST_NEXT(each, in_set)) {
        double score = score_of(each, (double)(now_ms - each->progress_ms) + 1);
        if (each->user == user && (!highest || score >= highest_score)) {
            highest = each;
            highest_score = score;
        }
    }
    return highest;
}

Client *budget_excess_connection(const Budget *budget, const Client *newcomer, uint64_t now_ms)
{
    if (budget->connections <= budget->max_connections) {
        return NULL;
    }
    const User *user = newcomer->user;
    for (const Client *each = LIST_FIRST(&budget->clients); each; each = LIST_NEXT(each, in_set)) {
        user = each->user->connections > user->connections ? each->user : user;
    }
    return highest_scoring(budget, user, score_for_descriptors, now_ms);
}

Client *budget_excess_buffers(Budget *budget, uint64_t now_ms)
{
    while (budget->buffered_bytes > MAX_BUFFERED_BYTES) {
        const Client *each = LIST_FIRST(&budget->clients);
        const User *user = each->user;
        for (; each; each = LIST_NEXT(each, in_set)) {
            user = each->user->buffered_bytes > user->buffered_bytes ? each->user : user;
        }
        Client *client = highest_scoring(budget, user, score_for_memory, now_ms);
        if (client_held_bytes(client) > 0) {
            return client;
        }
        budget_trim(budget, client);
    }
    return NULL;
}
