/* Jobs and their table. */
#include "daemon/jobs/job.h"

#include <stdlib.h>
#include <string.h>

static size_t bucket_of(const StoreKey *key)
{
    /* With the request's hash, or the many variants of one module would share a bucket. */
    StoreHash request = store_hash(key->request.data, key->request.size);
    uint32_t module_bits;
    uint32_t request_bits;
    /* A ticket starts like its module's hash. */
    memcpy(&module_bits, store_has_ticket(key->ticket) ? key->ticket.bytes : key->hash.bytes,
           sizeof module_bits);
    memcpy(&request_bits, request.bytes, sizeof request_bits);
    return (module_bits ^ request_bits) % JOB_BUCKETS;
}

static StoreBytes copy_bytes(uint8_t **at, const void *data, size_t size)
{
    StoreBytes copy = {memcpy(*at, data, size), size};
    *at += size;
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
        job->key.module = copy_bytes(&at, key->module.data, key->module.size);
    }
    job->key.request = copy_bytes(&at, key->request.data, key->request.size);
    job->application = copy_bytes(&at, request->application.data, request->application.size);
    size_t bucket = bucket_of(key);
    LIST_INSERT_HEAD(&table->buckets[bucket], job, in_table);
    table->count++;
    return job;
}

void job_destroy(JobTable *table, Job *job)
{
    LIST_REMOVE(job, in_table);
    table->count--;
    free(job);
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

static Job *search_bucket(JobTable *table, const StoreKey *key)
{
    Job *job = LIST_FIRST(&table->buckets[bucket_of(key)]);
    while (job && !(job->key.owner == key->owner && same_bytes(job->key.request, key->request) &&
                    has_module_of(job, key))) {
        job = LIST_NEXT(job, in_table);
    }
    return job;
}

Job *job_find(JobTable *table, const StoreKey *key)
{
    Job *job = search_bucket(table, key);
    if (job || !store_has_ticket(key->ticket) || !key->module.data) {
        return job;
    }
    /* The job may be older than the ticket. */
    StoreKey by_hash = *key;
    by_hash.ticket = STORE_NO_TICKET;
    return search_bucket(table, &by_hash);
}
