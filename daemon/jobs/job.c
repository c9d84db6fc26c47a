/* Makes jobs, finds them, and stores and counts their results. */
#include "daemon/jobs/job.h"

#include "daemon/log.h"

#include <stdlib.h>
#include <string.h>

static size_t bucket_of(const StoreKey *key)
{
    /* With the request's hash, or the many variants of one module would share a bucket. */
    StoreHash request = store_hash(key->request.data, key->request.size);
    uint32_t module_bits;
    uint32_t request_bits;
    memcpy(&module_bits, key->hash.bytes, sizeof module_bits);
    memcpy(&request_bits, request.bytes, sizeof request_bits);
    return (module_bits ^ request_bits) % JOB_BUCKETS;
}

static StoreBytes copy_bytes(uint8_t **at, StoreBytes bytes)
{
    StoreBytes copy = {memcpy(*at, bytes.data, bytes.size), bytes.size};
    *at += bytes.size;
    return copy;
}

Job *job_create(JobTable *table, const JobRequest *request)
{
    const StoreKey *key = &request->key;
    size_t size = sizeof(Job) + key->request.size + request->application.size;
    Job *job = malloc(size + (key->module.data ? key->module.size : 0));
    if (!job) {
        return NULL;
    }
    *job = (Job){.item.bytes = size + key->module.size,
                 .key = *key,
                 .use = request->use,
                 .counters = request->counts->counters,
                 .expects_variants = request->expects_variants,
                 .crashes = request->crashed_before};
    uint8_t *at = (uint8_t *)(job + 1);
    if (key->module.data) {
        job->key.module = copy_bytes(&at, key->module);
    }
    job->key.request = copy_bytes(&at, key->request);
    job->application = copy_bytes(&at, request->application);
    size_t bucket = bucket_of(key);
    LIST_INSERT_HEAD(&table->buckets[bucket], job, in_table);
    table->count++;
    return job;
}

void job_add_waiter(Job *job, Waiter *waiter)
{
    SLIST_INSERT_HEAD(&job->waiters, waiter, next);
}

static bool same_bytes(StoreBytes left, StoreBytes right)
{
    return left.size == right.size && memcmp(left.data, right.data, left.size) == 0;
}

static bool has_module_of(const Job *job, const StoreKey *key)
{
    if (!key->module.data) {
        return store_same_ticket(job->key.ticket, key->ticket);
    }
    return job->key.module.data && same_bytes(job->key.module, key->module);
}

Job *job_find(JobTable *table, const StoreKey *key)
{
    Job *job = LIST_FIRST(&table->buckets[bucket_of(key)]);
    while (job && !(job->key.owner == key->owner && same_bytes(job->key.request, key->request) &&
                    has_module_of(job, key))) {
        job = LIST_NEXT(job, in_table);
    }
    return job;
}

void job_note_crash(JobTable *table, const Job *job)
{
    StoreResult mark = {.outcome = STORE_CRASHED, .application = job->application};
    store_put(table->store, &job->key, &mark, job->use);
}

static StoreTicket store_result(Store *store, const Job *job, JobEnd end,
                                const ProtocolResult *result)
{
    if (end == JOB_SYSTEM_FAULT) {
        store_note_loss(store, job->key.owner);
        return STORE_NO_TICKET;
    }
    if (end == JOB_TICKET_LAPSED || result->status == PROTOCOL_INVALID) {
        return STORE_NO_TICKET;
    }
    StoreResult stored = {
        .outcome = result->status == PROTOCOL_OPTIMIZED ? STORE_OPTIMIZED : STORE_UNCHANGED,
        .code = result->code,
        .reason = result->reason,
        .reason_code = result->reason_code,
        .application = job->application,
        .optimizer_nanoseconds = result->nanoseconds,
    };
    if (result->flags & PROTOCOL_FALLBACK) {
        stored.outcome = end == JOB_MODULE_FAULT ? STORE_DENIED : STORE_FALLBACK;
    }
    return store_put(store, &job->key, &stored, job->use);
}

static void count_job(const Job *job, const ProtocolResult *result)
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

StoreTicket job_finish(JobTable *table, Job *job, JobEnd end, ProtocolResult result)
{
    /* An application that has a ticket needs nothing from the store, so its reply leaves before the
     * copy is made. No other request is read in between. A redo has to know what was kept. */
    bool replies_first = job->priority == PROTOCOL_INTERACTIVE && end == JOB_ANSWERED &&
                         result.status == PROTOCOL_OPTIMIZED && !job->key.module.data;
    result.ticket = replies_first ? job->key.ticket : store_result(table->store, job, end, &result);
    count_job(job, &result);
    for (Waiter *waiter; (waiter = SLIST_FIRST(&job->waiters));) {
        SLIST_REMOVE_HEAD(&job->waiters, next);
        waiter->on_done(waiter->data, job, end, &result);
    }
    if (replies_first) {
        result.ticket = store_result(table->store, job, end, &result);
    }
    LIST_REMOVE(job, in_table);
    table->count--;
    free(job);
    table->on_progress(table->owner);
    return result.ticket;
}
