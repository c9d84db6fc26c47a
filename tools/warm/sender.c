/* A module's first request brings its ticket, which stands for it in the others. */
#include "tools/warm/sender.h"

#include "clients/lib/control.h"
#include "tools/common/alloc.h"
#include "tools/common/daemon.h"
#include "tools/common/parallel.h"
#include "tools/warm/priority.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

/* Each thread holds a batch of modules, so these bound the memory on a large machine. */
enum { MOST_THREADS = 16, BATCH_SIZE = 128 };

/* On a busy machine, a job can wait long for its turn. */
enum { TIMEOUT_MS = 10 * 60 * 1000 };

enum { HEAP_KEPT_BYTES = 32 << 20, HEAP_STEP_BYTES = 1 << 20 };

static const double seconds_between_turns = 0.002;

Sender sender_open(unsigned jobs)
{
    priority_lower();
    /* Each batch frees what the next one needs, and fresh pages cost more than filling them. */
    mallopt(M_MMAP_THRESHOLD, HEAP_KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, HEAP_KEPT_BYTES);
    mallopt(M_TOP_PAD, HEAP_STEP_BYTES);
    /* Two for each core: one reads while the other's batch keeps a worker busy. */
    size_t cores = parallel_cores();
    unsigned threads = 2 * cores < MOST_THREADS ? 2 * (unsigned)cores : MOST_THREADS;
    return (Sender){
        .remote = remote_open(TIMEOUT_MS, priority_ensure_daemon),
        .threads = jobs ? jobs : threads,
        /* A batch spreads over all of the daemon's workers, which a small -j is to prevent. */
        .batch_size = jobs > 0 && jobs < cores ? 1 : BATCH_SIZE,
    };
}

void sender_close(Sender *sender)
{
    spvcache_close(sender->remote.client);
    free(sender->failure);
}

void sender_fail(Sender *sender, const char *reason)
{
    char *copy = alloc_format("%s", reason);
    if (!atomic_compare_exchange_strong(&sender->failure, &(char *){NULL}, copy))
        free(copy);
}

bool sender_has_stopped(const Sender *sender)
{
    return sender->failure || sender->full;
}

typedef bool Flush(SpvcacheClient *client, WarmUpState *state, Attempt *attempt);

/* A daemon that has died is replaced, and the new one says that the warm-up's work is lost. */
static bool ask_for_state(Sender *sender, Flush *flush)
{
    SpvcacheClient *client = sender->remote.client;
    Attempt attempt = daemon_attempt(DAEMON_PATIENT_MS);
    bool known = flush(client, &sender->cache, &attempt);
    if (!known && attempt.status == SPVCACHE_UNAVAILABLE &&
        priority_ensure_daemon(client, &attempt)) {
        attempt = daemon_attempt(DAEMON_PATIENT_MS);
        known = flush(client, &sender->cache, &attempt);
    }
    if (!known) {
        char *reason = alloc_format("the daemon cannot store its results: %s", attempt.reason);
        sender_fail(sender, reason);
        free(reason);
    }
    return known;
}

bool sender_begin(Sender *sender)
{
    if (!remote_reach(&sender->remote))
        sender_fail(sender, sender->remote.failure.reason);
    if (sender->failure || !ask_for_state(sender, warm_up_begin))
        return false;
    sender->at_start = sender->cache;
    return true;
}

bool sender_check(Sender *sender)
{
    if (sender->failure || !ask_for_state(sender, warm_up_check))
        return false;
    if (sender->cache.full)
        sender->full = true;
    return sender->cache.intact;
}

void sender_await_turn(Sender *sender)
{
    static _Thread_local double next_turn;
    if (progress_clock() < next_turn || sender->failure)
        return;
    Attempt attempt = daemon_attempt(TIMEOUT_MS);
    /* The next request replaces a daemon that is gone. */
    if (!control_order(sender->remote.client, PROTOCOL_TURN, &attempt) &&
        attempt.status != SPVCACHE_UNAVAILABLE)
        sender_fail(sender, attempt.reason);
    next_turn = progress_clock() + seconds_between_turns;
}

Query *queries_add(Queries *queries, SpvcacheRequest request)
{
    queries->items = alloc_room(queries->items, queries->count, sizeof(Query));
    Query *query = &queries->items[queries->count++];
    *query = (Query){.request = request};
    return query;
}

SpecValues query_values(const ProtocolOptions *options)
{
    SpecValues values = {.items = alloc_array(options->spec_count, sizeof(SpecValue))};
    for (; values.count < options->spec_count; values.count++) {
        const ProtocolSpec *spec = &options->specs[values.count];
        values.items[values.count] = (SpecValue){spec->id, spec->size, spec->value};
    }
    return values;
}

static void refuse(const Sender *sender, Query *query)
{
    const char *failure = sender->failure;
    query->result.status = failure ? SPVCACHE_FAILED : SPVCACHE_CACHE_FULL;
    snprintf(query->result.reason, sizeof query->result.reason, "%s", failure ? failure : "");
}

static void take_result(Sender *sender, Query *query, const SpvcacheResult *result)
{
    query->result = *result;
    query->is_answered = result->status == SPVCACHE_OPTIMIZED ||
                         result->status == SPVCACHE_UNCHANGED || result->status == SPVCACHE_INVALID;
    if (result->status == SPVCACHE_CACHE_FULL)
        sender->full = true;
    else if (!query->is_answered)
        sender_fail(sender, result->reason);
}

static void send_batch(Sender *sender, Query *const *batch, size_t count)
{
    SpvcacheRequest requests[BATCH_SIZE] = {0};
    SpvcacheSpecialization specializations[BATCH_SIZE];
    SpvcacheResult results[BATCH_SIZE];
    char *applications[BATCH_SIZE] = {0};
    for (size_t i = 0; i < count; i++) {
        specializations[i] = task_specialization(&batch[i]->values);
        requests[i] = batch[i]->request;
        requests[i].flags |= SPVCACHE_BACKGROUND | SPVCACHE_NO_CODE;
        requests[i].specialization = &specializations[i];
        applications[i] = batch[i]->application;
    }
    remote_get_many(&sender->remote, applications[0] ? applications : NULL, requests, results,
                    count);
    for (size_t i = 0; i < count; i++) {
        take_result(sender, batch[i], &results[i]);
        free((void *)specializations[i].entries);
    }
}

/* Sends the first request of each module, or all the others. */
static void send_round(Sender *sender, Queries *queries, bool firsts)
{
    Query *batch[BATCH_SIZE];
    size_t count = 0;
    const Query *first = NULL;
    for (size_t i = 0; i < queries->count; i++) {
        Query *query = &queries->items[i];
        if (!first || query->request.code != first->request.code)
            first = query;
        if ((query == first) != firsts || query->is_answered)
            continue;
        query->request.ticket = first->result.ticket;
        if (sender_has_stopped(sender))
            refuse(sender, query);
        else
            batch[count++] = query;
        if (count == sender->batch_size) {
            send_batch(sender, batch, count);
            count = 0;
        }
    }
    if (count > 0)
        send_batch(sender, batch, count);
}

void sender_send(Sender *sender, Queries *queries)
{
    send_round(sender, queries, true);
    send_round(sender, queries, false);
}

/* What is stored has a ticket. A worker that was killed from outside leaves none, for example. */
bool query_is_done(const Query *query)
{
    const SpvcacheResult *result = &query->result;
    return query->is_answered &&
           (result->status == SPVCACHE_INVALID || (result->flags & SPVCACHE_DENIED) ||
            memcmp(&result->ticket, &(SpvcacheTicket){0}, sizeof result->ticket) != 0);
}
