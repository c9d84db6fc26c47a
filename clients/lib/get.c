/*
 * Getting modules. Each result starts out as the caller's own code and is replaced only by a whole,
 * plausible reply, so giving up at any point leaves something usable.
 */
#include "clients/lib/get.h"

#include "clients/lib/client.h"
#include "clients/lib/exchange.h"
#include "clients/lib/host.h"
#include "clients/lib/request.h"
#include "clients/lib/stall.h"
#include "clients/lib/unmet.h"
#include "ir/raw.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* The status of a result that has no answer yet. The caller never sees it. */
#define UNANSWERED SPVCACHE_STATUS_MAX_ENUM

static_assert((int)SPVCACHE_REASON_OTHER == REASON_COUNT - 1, "reasons are passed on as they come");

typedef struct Batch {
    SpvcacheClient *client;
    char *const *applications; /* or NULL */
    const char *requests;
    char *results;
    size_t request_stride;
    size_t result_stride;
    size_t count;
    size_t unanswered;
} Batch;

static const SpvcacheRequest *request_at(const Batch *batch, size_t index)
{
    return (const SpvcacheRequest *)(batch->requests + index * batch->request_stride);
}

static SpvcacheResult *result_at(const Batch *batch, size_t index)
{
    return (SpvcacheResult *)(batch->results + index * batch->result_stride);
}

static Batch batch_of(const SpvcacheRequest *requests, SpvcacheResult *results, size_t count)
{
    /* A result may end at `reason`. Test the stride before writing a later member. */
    size_t least_result = offsetof(SpvcacheResult, reason) + sizeof results->reason;
    return (Batch){
        .requests = (const char *)requests,
        .results = (char *)results,
        .request_stride = MAX(requests->struct_size, sizeof *requests),
        .result_stride = MAX(results->struct_size, least_result),
        .count = count,
        .unanswered = count,
    };
}

/* While a result is unanswered, its ticket is the one to try. */
static bool has_ticket(const SpvcacheResult *result)
{
    return memcmp(&result->ticket, &(SpvcacheTicket){0}, sizeof result->ticket) != 0;
}

static void answer(Batch *batch, SpvcacheResult *result, SpvcacheStatus status,
                   ProtocolBytes reason)
{
    result->status = status;
    if (reason.size > 0)
        memcpy(result->reason, reason.data,
               reason.size < sizeof result->reason ? reason.size : sizeof result->reason - 1);
    batch->unanswered--;
}

static void give_up(Batch *batch, SpvcacheResult *result, const Attempt *attempt)
{
    answer(batch, result, attempt->status, protocol_text(attempt->reason));
}

static SpvcacheStatus public_status(uint8_t status)
{
    switch (status) {
    case PROTOCOL_OPTIMIZED:
        return SPVCACHE_OPTIMIZED;
    case PROTOCOL_INVALID:
        return SPVCACHE_INVALID;
    case PROTOCOL_PENDING:
        return SPVCACHE_PENDING;
    case PROTOCOL_CACHE_FULL:
        return SPVCACHE_CACHE_FULL;
    default:
        return SPVCACHE_UNCHANGED;
    }
}

static bool accept_result(Batch *batch, size_t index, Frame *frame, Attempt *attempt)
{
    SpvcacheResult *result = result_at(batch, index);
    ProtocolResult reply;
    if (!protocol_decode_result(frame_body(frame), &reply))
        return attempt_bad_reply(attempt);

    if (reply.status == PROTOCOL_UNKNOWN_TICKET) {
        bool sent_ticket = has_ticket(result);
        result->ticket = (SpvcacheTicket){0};
        return sent_ticket || attempt_bad_reply(attempt);
    }
    if (reply.status == PROTOCOL_OPTIMIZED) {
        if (!(request_at(batch, index)->flags & SPVCACHE_NO_CODE)) {
            if (reply.code.size != reply.output_size ||
                !raw_looks_like_module(reply.code.data, reply.code.size))
                return attempt_bad_reply(attempt);
            result->code = reply.code.data;
            result->size = reply.code.size;
            result->storage = frame->body;
            frame->body = NULL;
        }
        result->output_size = reply.output_size;
    }
    if (protocol_has_ticket(&reply.ticket))
        memcpy(&result->ticket, &reply.ticket, sizeof result->ticket);
    result->optimizer_nanoseconds = reply.nanoseconds;
    result->flags = (reply.flags & PROTOCOL_HIT ? SPVCACHE_HIT : 0) |
                    (reply.flags & PROTOCOL_FALLBACK ? SPVCACHE_FALLBACK : 0) |
                    (reply.flags & PROTOCOL_USER_DENIED ? SPVCACHE_DENIED : 0);
    if (batch->result_stride >= offsetof(SpvcacheResult, reserved))
        result->reason_code = (SpvcacheReason)reply.reason_code;
    answer(batch, result, public_status(reply.status), reply.reason);
    return true;
}

/* A request's id is its index plus one. */
static bool receive(void *context, Frame *frame, Attempt *attempt)
{
    Batch *batch = context;
    size_t index = frame->header.id - 1;
    if (index >= batch->count || result_at(batch, index)->status != UNANSWERED)
        return attempt_bad_reply(attempt);
    if (frame->header.type == PROTOCOL_RESULT)
        return accept_result(batch, index, frame, attempt);

    /* One request was refused; the others go on. */
    exchange_refusal(frame, attempt);
    give_up(batch, result_at(batch, index), attempt);
    return true;
}

/* Adds a request to the exchange, as its encoded head and the caller's code. */
static bool enqueue(Exchange *exchange, const Batch *batch, size_t index, void **head)
{
    const SpvcacheRequest *request = request_at(batch, index);
    const SpvcacheResult *result = result_at(batch, index);
    const SpvcacheTicket *ticket = has_ticket(result) ? &result->ticket : NULL;
    size_t size = 0;
    const char *application =
        batch->applications ? batch->applications[index] : batch->client->application;
    Envelope envelope = {(uint32_t)index + 1, ticket, application,
                         atomic_load(&batch->client->warm_up)};
    *head = request_encode(request, &envelope, &size);
    exchange->unsent[exchange->unsent_count++] = (struct iovec){*head, size};
    if (!ticket && request->size > 0)
        exchange->unsent[exchange->unsent_count++] =
            (struct iovec){(void *)request->code, request->size};
    return *head != NULL;
}

static bool ask_for_unanswered(Batch *batch, Connection *connection, Attempt *attempt)
{
    struct iovec *pieces = calloc(batch->unanswered, 2 * sizeof *pieces);
    void **heads = calloc(batch->unanswered, sizeof *heads);
    Exchange exchange = {.unsent = pieces, .receive = receive, .context = batch};
    bool ready = pieces && heads;
    for (size_t i = 0; ready && i < batch->count; i++)
        if (result_at(batch, i)->status == UNANSWERED)
            ready = enqueue(&exchange, batch, i, &heads[exchange.awaited++]);

    size_t head_count = exchange.awaited;
    bool done =
        ready ? exchange_run(&exchange, connection, attempt) : attempt_out_of_memory(attempt);
    for (size_t i = 0; i < head_count; i++)
        free(heads[i]);
    free(heads);
    free(pieces);
    return done;
}

/* A second round sends the code of those whose tickets were unknown. */
static bool talk(void *context, Connection *connection, Attempt *attempt)
{
    Batch *batch = context;
    while (batch->unanswered > 0)
        if (!ask_for_unanswered(batch, connection, attempt))
            return false;
    return true;
}

static void start_with_original(Batch *batch, size_t index, Attempt *attempt)
{
    const SpvcacheRequest *request = request_at(batch, index);
    SpvcacheResult *result = result_at(batch, index);
    memset(result, 0, batch->result_stride);
    result->struct_size = batch->result_stride;
    result->code = request->code;
    result->size = result->output_size = request->size;
    result->ticket = request->ticket;
    result->status = UNANSWERED;
    if (!request_check(request, batch->request_stride, attempt))
        give_up(batch, result, attempt);
}

void get_many_for(SpvcacheClient *client, char *const *applications,
                  const SpvcacheRequest *requests, SpvcacheResult *results, size_t count)
{
    if (count == 0)
        return;
    HostState host = host_save();
    Batch batch = batch_of(requests, results, count);
    batch.client = client;
    batch.applications = applications;
    Attempt attempt = attempt_begin(client ? client->timeout_ms : 0);
    for (size_t i = 0; i < count; i++)
        start_with_original(&batch, i, &attempt);

    if (batch.unanswered > 0 && stall_is_over(client, &attempt) &&
        !client_converse(client, talk, &batch, &attempt) && attempt.status == SPVCACHE_TIMED_OUT)
        stall_investigate(client);

    for (size_t i = 0; batch.unanswered > 0; i++)
        if (result_at(&batch, i)->status == UNANSWERED)
            give_up(&batch, result_at(&batch, i), &attempt);
    host_restore(host);
}

static void fail_unmet(const SpvcacheRequest *requests, SpvcacheResult *results, size_t count)
{
    HostState host = host_save();
    Batch batch = batch_of(requests, results, count);
    for (size_t i = 0; i < count; i++) {
        SpvcacheResult *result = result_at(&batch, i);
        if (result->status == SPVCACHE_UNCHANGED &&
            unmet_request(request_at(&batch, i), result->reason))
            result->status = SPVCACHE_FAILED;
    }
    host_restore(host);
}

void spvcache_get_many(SpvcacheClient *client, const SpvcacheRequest *requests,
                       SpvcacheResult *results, size_t count)
{
    get_many_for(client, NULL, requests, results, count);
    if (count > 0)
        fail_unmet(requests, results, count);
}

SpvcacheStatus spvcache_get(SpvcacheClient *client, const SpvcacheRequest *request,
                            SpvcacheResult *result)
{
    spvcache_get_many(client, request, result, 1);
    return result->status;
}

void spvcache_release(SpvcacheResult *result)
{
    if (!result)
        return;
    free(result->storage);
    result->storage = NULL;
    result->code = NULL;
    result->size = 0;
}
