/* Answers a hit from the store, and a miss once its job is done. */
#include "daemon/handlers/handlers.h"

#include "protocol/deny.h"
#include "store/deny.h"

#include <stdio.h>
#include <stdlib.h>

/* Where a result goes, and how it is counted. */
typedef struct Recipient {
    Client *client;
    uint32_t id;
    uint8_t flags;     /* ProtocolRequestFlag bits */
    Counts *counts;    /* of its application */
    uint64_t start_ns; /* when its request was taken; 0 if that is not timed */
} Recipient;

typedef struct ModuleRequest {
    Context *context;
    Recipient to;
    ProtocolRequest wire;
    StoreKey key;
    StoreUse use;
} ModuleRequest;

/* A miss that waits for its job. */
typedef struct WaitingRequest {
    Waiter waiter;
    Store *store;
    Recipient to;
    PendingReply reply;
} WaitingRequest;

static void count(const Recipient *to, Counter counter)
{
    to->counts->counters[counter]++;
}

static void send_result(const Recipient *to, ProtocolResult result, size_t original_size)
{
    if (to->flags & PROTOCOL_NO_CODE) {
        result.code = (ProtocolBytes){0};
    }
    client_send_result(to->client, to->id, &result);
    if (result.code.size > 0) {
        to->counts->counters[COUNTER_IN_BYTES] += original_size;
        to->counts->counters[COUNTER_OUT_BYTES] += result.code.size;
    }
    if (result.reason_code != REASON_NONE) {
        count(to, counts_reason_counter(result.reason_code));
    }
    if (to->start_ns) {
        Latency latency = result.flags & PROTOCOL_HIT ? LATENCY_HIT : LATENCY_MISS;
        counts_add_time(to->counts, latency, uv_hrtime() - to->start_ns);
    }
}

/* The key needs its hash and its module's size. */
static void send_denied(const Recipient *to, const StoreKey *key, StoreTicket ticket, uint8_t flags)
{
    char reason[PROTOCOL_MAX_TEXT];
    snprintf(reason, sizeof reason, "denied by the user, until 'spvcache deny remove %s'",
             protocol_hash_text(key->hash.bytes).text);
    ProtocolResult result = {.status = PROTOCOL_UNCHANGED,
                             .flags = flags | PROTOCOL_USER_DENIED,
                             .output_size = (uint32_t)key->module.size,
                             .ticket = ticket,
                             .reason_code = REASON_DENIED,
                             .reason = protocol_text(reason)};
    count(to, COUNTER_DENIED);
    send_result(to, result, 0);
}

/* For a request that gets no result this time, and so is not timed. */
static void send_status(ModuleRequest *request, ProtocolStatus status, Reason reason)
{
    ProtocolResult result = {
        .status = status, .ticket = request->key.ticket, .reason_code = reason};
    request->to.start_ns = 0;
    send_result(&request->to, result, 0);
}

static void send_hit(const ModuleRequest *request, const StoreHit *hit)
{
    bool optimized = hit->outcome == STORE_OPTIMIZED;
    bool fallback = !optimized && hit->outcome != STORE_UNCHANGED;
    ProtocolResult result = {
        .status = optimized ? PROTOCOL_OPTIMIZED : PROTOCOL_UNCHANGED,
        .flags = PROTOCOL_HIT | (fallback ? PROTOCOL_FALLBACK : 0),
        .output_size = (uint32_t)(optimized ? hit->code.size : request->wire.code.size),
        .nanoseconds = hit->optimizer_nanoseconds,
        .ticket = hit->ticket,
        .code = hit->code,
        .reason = hit->reason,
        .reason_code = hit->reason_code < REASON_COUNT ? hit->reason_code : REASON_OTHER,
    };
    count(&request->to, COUNTER_HITS);
    if (hit->outcome == STORE_DENIED) {
        count(&request->to, COUNTER_DENIED);
    }
    send_result(&request->to, result, hit->module_size);
}

/* ---- Misses ---- */

static void on_job_done(void *data, const Job *job, JobEnd end, const ProtocolResult *result)
{
    (void)end;
    WaitingRequest *waiting = data;
    /* A denial that came while the job ran holds already. */
    if (store_is_denied(waiting->store, job->key.owner, &job->key.hash)) {
        send_denied(&waiting->to, &job->key, result->ticket, 0);
    } else {
        send_result(&waiting->to, *result, job->key.module.size);
    }
    pending_reply_end(waiting->reply);
    free(waiting);
}

static void wait_for_job(const ModuleRequest *request, Job *job)
{
    const Recipient *to = &request->to;
    WaitingRequest *waiting = malloc(sizeof *waiting);
    if (!waiting) {
        client_send_out_of_memory(to->client, to->id);
        return;
    }
    *waiting = (WaitingRequest){
        .waiter = {.on_done = on_job_done, .data = waiting},
        .store = request->context->store,
        .to = *to,
        .reply = pending_reply_begin(to->client, to->id, job->item.bytes),
    };
    job_add_waiter(job, &waiting->waiter);
}

/* False if the request has to wait for room. */
static bool submit(ModuleRequest *request, const JobRequest *wanted)
{
    Client *client = request->to.client;
    bool waits = !(request->wire.flags & PROTOCOL_NO_WAIT);
    if (waits && !pending_reply_has_room(client)) {
        return false;
    }
    Scheduler *scheduler = &request->context->scheduler;
    Job *job = NULL;
    Admission admission = scheduler_admit(scheduler, wanted, &job);
    if (admission == ADMISSION_NO_MEMORY) {
        client_send_out_of_memory(client, request->to.id);
        return true;
    }
    if (admission == ADMISSION_NO_ROOM && waits) {
        client->found_pool_full = true;
        return false;
    }
    count(&request->to, COUNTER_MISSES);
    if (admission == ADMISSION_SHARED) {
        count(&request->to, COUNTER_SHARED);
    }
    if (waits) {
        wait_for_job(request, job);
    } else {
        /* A client that only queues work for later is not left without anything that it wanted. */
        bool wants_code = !(request->wire.flags & PROTOCOL_NO_CODE);
        send_status(request, PROTOCOL_PENDING, wants_code ? REASON_NOT_READY : REASON_NONE);
    }
    if (wanted->priority == PROTOCOL_INTERACTIVE) {
        scheduler_dispatch(scheduler, PROTOCOL_INTERACTIVE);
    }
    return true;
}

/* An application that comes back with a known module will again. A warm-up's variants say so. */
static bool expects_variants(const ModuleRequest *request, const ProtocolOptions *options)
{
    return options->spec_count > 0 || options->entry || (options->flags & PROTOCOL_FREEZE) ||
           (store_has_ticket(request->key.ticket) &&
            request->wire.priority == PROTOCOL_INTERACTIVE);
}

static bool handle_miss(ModuleRequest *request, bool crashed_before)
{
    /* Bad options are never stored, so a hit need not check them. */
    ProtocolOptions options;
    ProtocolError error = protocol_decode_options(request->wire.options, &options, NULL);
    if (error) {
        client_send_error(request->to.client, request->to.id, error, NULL);
        return true;
    }
    if (store_is_full(request->context->store, request->key.owner, request->use)) {
        count(&request->to, COUNTER_MISSES);
        send_status(request, PROTOCOL_CACHE_FULL, REASON_CACHE_FULL);
        return true;
    }
    JobRequest wanted = {
        .key = request->key,
        .application = request->wire.application,
        .use = request->use,
        .priority = request->wire.priority,
        .lane = request->to.client->lanes[request->wire.priority],
        .counts = request->to.counts,
        .crashed_before = crashed_before,
        .expects_variants = expects_variants(request, &options),
    };
    return submit(request, &wanted);
}

/* ---- The lookup ---- */

static StoreKey key_of(const ProtocolRequest *wire, uint32_t owner)
{
    /* The encoding of options needs no version beside it: a tag never changes its meaning. */
    StoreKey key = {.owner = owner, .request = wire->options};
    if (protocol_has_ticket(&wire->ticket)) {
        key.ticket = wire->ticket;
    } else {
        key.module = wire->code;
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

static bool look_up(ModuleRequest *request)
{
    Context *context = request->context;
    StoreHit hit;
    StoreLookup lookup = request->wire.flags & PROTOCOL_NO_CODE
                             ? store_find(context->store, &request->key, request->use, &hit)
                             : store_get(context->store, &request->key, request->use, &hit);
    if (lookup == STORE_HIT && hit.outcome != STORE_CRASHED) {
        send_hit(request, &hit);
        context->busy_poll.answered |= request->use == STORE_USE_APPLICATION;
        return true;
    }
    request->key.ticket = hit.ticket;
    request->key.digest = hit.digest;
    if (lookup == STORE_UNKNOWN_TICKET || !complete_key(context->store, &request->key)) {
        count(&request->to, COUNTER_UNKNOWN_TICKETS);
        request->key.ticket = STORE_NO_TICKET;
        send_status(request, PROTOCOL_UNKNOWN_TICKET, REASON_NONE);
        return true;
    }
    if (lookup == STORE_DENIED_BY_USER) {
        count(&request->to, COUNTER_HITS);
        send_denied(&request->to, &request->key, request->key.ticket, PROTOCOL_HIT);
        offer_denied_original(context, &request->key, request->wire.application);
        return true;
    }
    return handle_miss(request, lookup == STORE_HIT);
}

static bool must_wait(Scheduler *scheduler, Client *client, const ProtocolRequest *wire)
{
    /* Each job that ends brings it back here, and need not cost another hash and lookup. */
    if (client->found_pool_full &&
        !scheduler_has_room(scheduler, wire->priority, client->lanes[wire->priority])) {
        return true;
    }
    client->found_pool_full = false;
    if (wire->priority == PROTOCOL_INTERACTIVE) {
        throttle_note_application(&scheduler->throttle);
        return false;
    }
    if (!wire->warm_up || (wire->flags & PROTOCOL_NO_WAIT)) {
        return false;
    }
    /* Even the hits of a named warm-up are work for the store's writer. */
    bool waits = throttle_must_wait(&scheduler->throttle);
    throttle_watch(&scheduler->throttle, client->pid);
    return waits;
}

bool handle_optimize(const Request *request)
{
    Client *client = request->client;
    ModuleRequest module = {.context = request->context};
    ProtocolRequest *wire = &module.wire;
    ProtocolError error = protocol_decode_request(request->body, wire);
    if (error) {
        client_send_error(client, request->id, error, NULL);
        return true;
    }
    if (must_wait(&request->context->scheduler, client, wire)) {
        return false;
    }
    module.to = (Recipient){
        .client = client,
        .id = request->id,
        .flags = wire->flags,
        .counts = &user_application(client->user, wire->application)->counts,
        .start_ns = wire->priority == PROTOCOL_INTERACTIVE ? uv_hrtime() : 0,
    };
    module.key = key_of(wire, request->owner);
    module.use = use_of(wire);
    return look_up(&module);
}
