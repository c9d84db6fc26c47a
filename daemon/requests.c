/* Answers hits, and turns misses into jobs and jobs into entries. */
#include "daemon/requests.h"

#include "daemon/denials.h"
#include "daemon/log.h"
#include "daemon/reasons.h"
#include "daemon/server.h"
#include "daemon/tickets.h"
#include "protocol/deny.h"
#include "store/deny.h"

#include <stdio.h>
#include <string.h>

typedef struct Request {
    Connection *connection;
    uint32_t id;
    ProtocolRequest wire;
    StoreKey key;
    StoreUse use;
    Counts *counts;
    uint64_t start_ns; /* 0 for warm-up, which nobody waits for and which is not timed */
    bool crashed_before;
    bool expects_variants;
} Request;

static void count(const Request *request, Counter counter)
{
    request->counts->counters[counter]++;
}

static void count_code(uint64_t *counters, size_t original_size, size_t size)
{
    counters[COUNTER_IN_BYTES] += original_size;
    counters[COUNTER_OUT_BYTES] += size;
}

/* For a reply that has just been given to its connection. */
static void count_reply(Counts *counts, const ProtocolResult *reply, uint64_t start_ns)
{
    /* After an unknown ticket the client sends the module, so nothing has gone unchanged yet. */
    if (reply->status != PROTOCOL_OPTIMIZED && reply->status != PROTOCOL_UNKNOWN_TICKET) {
        counts->counters[reason_of(reply)]++;
    }
    if (start_ns) {
        Latency latency = reply->flags & PROTOCOL_HIT ? LATENCY_HIT : LATENCY_MISS;
        counts_add_time(counts, latency, uv_hrtime() - start_ns);
    }
}

static void reply_without_code(const Request *request, ProtocolStatus status)
{
    ProtocolResult result = {.status = status, .ticket = ticket_for_client(request->key.ticket)};
    connection_send_result(request->connection, request->id, &result, (StoreParts){0});
    /* A client that only queues work for later is not left without anything that it wanted. */
    bool only_queues = status == PROTOCOL_PENDING && (request->wire.flags & PROTOCOL_NO_CODE);
    if (!only_queues) {
        count_reply(request->counts, &result, 0);
    }
}

static void reply_unknown_ticket(Request *request)
{
    count(request, COUNTER_UNKNOWN_TICKETS);
    request->key.ticket = 0;
    reply_without_code(request, PROTOCOL_UNKNOWN_TICKET);
}

/* The key needs its hash and its module's size. The result points into `reason`. */
static ProtocolResult denied_result(const StoreKey *key, char reason[PROTOCOL_MAX_TEXT])
{
    ProtocolHashText hash = protocol_hash_text(key->hash.bytes);
    snprintf(reason, PROTOCOL_MAX_TEXT, "denied by the user, until 'spvcache deny remove %s'",
             hash.text);
    return (ProtocolResult){.status = PROTOCOL_UNCHANGED,
                            .flags = PROTOCOL_USER_DENIED,
                            .output_size = (uint32_t)key->module.size,
                            .reason = protocol_text(reason)};
}

static void reply_denied(Server *server, const Request *request)
{
    char reason[PROTOCOL_MAX_TEXT];
    ProtocolResult result = denied_result(&request->key, reason);
    result.flags |= PROTOCOL_HIT;
    result.ticket = ticket_for_client(request->key.ticket);
    count(request, COUNTER_HITS);
    count(request, COUNTER_DENIED);
    connection_send_result(request->connection, request->id, &result, (StoreParts){0});
    count_reply(request->counts, &result, request->start_ns);
    denials_offer_original(server, &request->key, request->wire.application);
}

static void reply_hit(const Request *request, const StoreHit *hit)
{
    bool optimized = hit->outcome == STORE_OPTIMIZED;
    bool fallback = !optimized && hit->outcome != STORE_UNCHANGED;
    ProtocolResult result = {
        .status = optimized ? PROTOCOL_OPTIMIZED : PROTOCOL_UNCHANGED,
        .flags = PROTOCOL_HIT | (fallback ? PROTOCOL_FALLBACK : 0),
        .output_size = (uint32_t)(optimized ? hit->code.size : request->wire.code.size),
        .nanoseconds = hit->optimizer_nanoseconds,
        .ticket = ticket_for_client(hit->ticket),
        .reason = {hit->reason.data, hit->reason.size},
    };
    StoreParts code = request->wire.flags & PROTOCOL_NO_CODE ? (StoreParts){0} : hit->code;
    count(request, COUNTER_HITS);
    request->counts->counters[COUNTER_DENIED] += hit->outcome == STORE_DENIED;
    connection_send_result(request->connection, request->id, &result, code);
    count_reply(request->counts, &result, request->start_ns);
    if (code.size > 0) {
        count_code(request->counts->counters, hit->module_size, code.size);
    }
}

static void await_job(const Request *request, Job *job)
{
    count(request, COUNTER_MISSES);
    if (request->wire.flags & PROTOCOL_NO_WAIT) {
        reply_without_code(request, PROTOCOL_PENDING);
        return;
    }
    Waiter *waiter = waiter_create(request->connection, request->id, job->footprint);
    if (waiter) {
        waiter->flags = request->wire.flags;
        waiter->counts = request->counts;
        waiter->start_ns = request->start_ns;
        SLIST_INSERT_HEAD(&job->waiters, waiter, next);
    }
}

static Lane *lane_of(const Request *request)
{
    return request->connection->lanes[request->wire.priority];
}

static bool pool_has_room(const Server *server, const Request *request)
{
    return queue_has_room(&server->pools[request->wire.priority].queue, lane_of(request));
}

/* False if the request needs a job of its own: an application never waits on a warm-up worker. */
static bool join_job(Server *server, const Request *request, Job *job)
{
    bool outranks = request->wire.priority < job->priority;
    job->use = request->use < job->use ? request->use : job->use;
    if (outranks && (job->running || !pool_has_room(server, request))) {
        return false;
    }
    count(request, COUNTER_SHARED);
    await_job(request, job);
    if (outranks) {
        pool_withdraw(&server->pools[job->priority], job);
        pool_submit(&server->pools[request->wire.priority], lane_of(request), job);
    }
    return true;
}

/* False if the request has to wait for room. */
static bool schedule(Server *server, const Request *request)
{
    if (!(request->wire.flags & PROTOCOL_NO_WAIT) && !waiter_has_room(request->connection)) {
        return false;
    }
    Job *job = job_find(&server->jobs, &request->key);
    if (job && join_job(server, request, job)) {
        return true;
    }
    Pool *pool = &server->pools[request->wire.priority];
    if (!pool_has_room(server, request)) {
        if (request->wire.flags & PROTOCOL_NO_WAIT) {
            await_job(request, NULL);
        }
        request->connection->found_pool_full = !(request->wire.flags & PROTOCOL_NO_WAIT);
        return !request->connection->found_pool_full;
    }
    job = job_create(&server->jobs, &request->key, request->wire.application);
    if (!job) {
        connection_send_error(request->connection, request->id, PROTOCOL_FAILED, "out of memory");
        return true;
    }
    job->counters = request->counts->counters;
    job->use = request->use;
    job->crashes = request->crashed_before;
    job->expects_variants = request->expects_variants;
    await_job(request, job);
    pool_submit(pool, lane_of(request), job);
    job_end_loan(&server->jobs); /* last, so that a free worker need not wait for the copy */
    return true;
}

static bool handle_miss(Server *server, Request *request)
{
    /* Bad options are never stored, so a hit need not check them. */
    ProtocolOptions options;
    ProtocolError error = protocol_decode_options(request->wire.options, &options, NULL);
    if (error) {
        connection_send_error(request->connection, request->id, error, NULL);
        return true;
    }
    StoreKey *key = &request->key;
    if (store_is_full(server->store, key->owner, request->use)) {
        count(request, COUNTER_MISSES);
        reply_without_code(request, PROTOCOL_CACHE_FULL);
        return true;
    }
    request->expects_variants =
        key->ticket || options.spec_count > 0 || options.entry || (options.flags & PROTOCOL_FREEZE);
    return schedule(server, request);
}

static StoreKey key_of(const ProtocolRequest *wire, uint32_t owner)
{
    /* The encoding of options needs no version beside it: a tag never changes its meaning. */
    StoreKey key = {.owner = owner, .request = {wire->options.data, wire->options.size}};
    if (protocol_has_ticket(&wire->ticket)) {
        key.ticket = ticket_for_store(&wire->ticket);
    } else {
        key.module = (StoreBytes){wire->code.data, wire->code.size};
        key.hash = store_hash(wire->code.data, wire->code.size);
    }
    return key;
}

static StoreUse use_of(const ProtocolRequest *wire)
{
    if (wire->priority != PROTOCOL_WARM_UP) {
        return STORE_USE_APPLICATION;
    }
    return wire->warm_up && wire->warm_up < STORE_USE_WARM_UP ? wire->warm_up : STORE_USE_WARM_UP;
}

/* Gives a key by ticket its module's size and hash. False if the ticket has just lapsed. */
static bool complete_key(Store *store, StoreKey *key)
{
    if (key->module.data) {
        return true;
    }
    key->module.size = store_describe_original(store, key->owner, key->ticket, &key->hash);
    return key->module.size > 0;
}

/* False if the request has to wait. Even the hits of a named warm-up are work for the writer. */
static bool admit(Connection *connection, const ProtocolRequest *wire)
{
    Server *server = connection->server;
    if (wire->priority == PROTOCOL_INTERACTIVE) {
        throttle_note_application(&server->throttle);
        return true;
    }
    if (!wire->warm_up || (wire->flags & PROTOCOL_NO_WAIT)) {
        return true;
    }
    bool waits = pool_must_wait(&server->pools[wire->priority]);
    throttle_watch(&server->throttle, connection->pid);
    return !waits;
}

bool requests_handle(Connection *connection, const Frame *frame)
{
    Server *server = connection->server;
    Request request = {.connection = connection, .id = frame->header.id};
    ProtocolError error = protocol_decode_request(frame->body, &request.wire);
    if (error) {
        connection_send_error(connection, request.id, error, NULL);
        return true;
    }
    /* Each job that ends brings it back here, and need not cost another hash and lookup. */
    if (connection->found_pool_full && !pool_has_room(server, &request)) {
        return false;
    }
    connection->found_pool_full = false;
    if (!admit(connection, &request.wire)) {
        return false;
    }
    request.start_ns = request.wire.priority == PROTOCOL_INTERACTIVE ? uv_hrtime() : 0;
    request.key = key_of(&request.wire, connection->user->uid);
    request.use = use_of(&request.wire);
    request.counts = &user_application(connection->user, request.wire.application)->counts;

    StoreHit hit;
    StoreLookup lookup = store_get(server->store, &request.key, request.use, &hit);
    if (lookup == STORE_HIT && hit.outcome != STORE_CRASHED) {
        reply_hit(&request, &hit);
        server->linger.answered |= request.use == STORE_USE_APPLICATION;
        return true;
    }
    request.key.ticket = hit.ticket;
    if (lookup == STORE_UNKNOWN_TICKET || !complete_key(server->store, &request.key)) {
        reply_unknown_ticket(&request);
        return true;
    }
    if (lookup == STORE_DENIED_BY_USER) {
        reply_denied(server, &request);
        return true;
    }
    request.crashed_before = lookup == STORE_HIT;
    return handle_miss(server, &request);
}

void requests_note_crash(Server *server, const Job *job)
{
    StoreResult mark = {.outcome = STORE_CRASHED, .application = job->application};
    store_put(server->store, &job->key, &mark, job->use);
}

static StoreTicket begin_put(Server *server, Job *job, JobEnd end, const ProtocolResult *result)
{
    StoreResult stored = {
        .outcome = result->status == PROTOCOL_OPTIMIZED ? STORE_OPTIMIZED : STORE_UNCHANGED,
        .code = {result->code.data, result->code.size},
        .reason = {result->reason.data, result->reason.size},
        .application = job->application,
        .optimizer_nanoseconds = result->nanoseconds,
    };
    if (result->flags & PROTOCOL_FALLBACK) {
        stored.outcome = end == JOB_CONDEMNED ? STORE_DENIED : STORE_FALLBACK;
    }
    /* A job that ends while it still borrows its module is unlucky, and never gets here. */
    return store_begin_put(server->store, &job->key, &stored, job->use, &job->module_block);
}

static void account_for(const Job *job, const ProtocolResult *result)
{
    uint64_t *counters = job->counters;
    if (result->flags & PROTOCOL_FALLBACK) {
        counters[COUNTER_FALLBACKS]++;
        log_message("left a module of %zu bytes from '%.*s' unchanged: %.*s", job->key.module.size,
                    (int)job->application.size, (const char *)job->application.data,
                    (int)result->reason.size, (const char *)result->reason.data);
    } else if (result->status == PROTOCOL_UNKNOWN_TICKET) {
        counters[COUNTER_UNKNOWN_TICKETS]++;
    } else if (result->status == PROTOCOL_INVALID) {
        counters[COUNTER_INVALID]++;
    } else {
        counters[result->status == PROTOCOL_OPTIMIZED ? COUNTER_OPTIMIZED : COUNTER_UNCHANGED]++;
    }
}

static void answer_waiter(Waiter *waiter, const Job *job, const ProtocolResult *reply)
{
    struct iovec part = {(void *)reply->code.data, reply->code.size};
    StoreParts code = {0};
    if (part.iov_len > 0 && !(waiter->flags & PROTOCOL_NO_CODE)) {
        code = (StoreParts){&part, 1, part.iov_len};
        count_code(waiter->counts->counters, job->key.module.size, code.size);
    }
    Connection *connection = waiter->connection;
    connection_send_result(connection, waiter->id, reply, code);
    count_reply(waiter->counts, reply, waiter->start_ns);
    if (connection->waiters == 1) {
        /* No other reply could share the write, so it need not wait for the store's copying. */
        stream_flush(&connection->channel.stream);
    }
    waiter_destroy(waiter);
}

StoreTicket requests_finish_job(Server *server, Job *job, JobEnd end, const ProtocolResult *result)
{
    /* A denial that came while the job ran holds for its waiters. The result is stored anyway. */
    char reason[PROTOCOL_MAX_TEXT];
    bool denied = store_is_denied(server->store, job->key.owner, &job->key.hash);
    ProtocolResult reply = denied ? denied_result(&job->key, reason) : *result;
    bool lasting = end == JOB_ANSWERED || end == JOB_CONDEMNED;
    StoreTicket ticket =
        lasting && result->status != PROTOCOL_INVALID ? begin_put(server, job, end, result) : 0;
    if (end == JOB_UNLUCKY) {
        store_note_loss(server->store, job->key.owner);
    }
    reply.ticket = ticket_for_client(ticket);
    account_for(job, result);
    totals_note_activity(server);
    for (Waiter *waiter; (waiter = SLIST_FIRST(&job->waiters));) {
        SLIST_REMOVE_HEAD(&job->waiters, next);
        waiter->counts->counters[COUNTER_DENIED] += denied;
        answer_waiter(waiter, job, &reply);
    }
    store_finish_put(server->store);
    redo_note_end(server, job, end, ticket != 0);
    job_destroy(&server->jobs, job);
    connection_wake_stalled(server);
    return ticket;
}
