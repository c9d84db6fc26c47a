/* Jobs and their table. */
#include "daemon/job.h"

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
    /* Tickets are ticks of a clock, whose low bits need not vary. */
    uint64_t ticket_bits = key->ticket * 0x9e3779b97f4a7c15U >> 32;
    return ((key->ticket ? ticket_bits : module_bits) ^ request_bits) % JOB_BUCKETS;
}

static StoreBytes copy_bytes(uint8_t **at, const void *data, size_t size)
{
    StoreBytes copy = {memcpy(*at, data, size), size};
    *at += size;
    return copy;
}

Job *job_create(JobTable *table, const StoreKey *key, ProtocolBytes application)
{
    size_t size = sizeof(Job) + key->request.size + application.size;
    Job *job = malloc(size);
    void *block = key->module.data ? malloc(key->module.size ? key->module.size : 1) : NULL;
    if (!job || (key->module.data && !block)) {
        free(job);
        free(block);
        return NULL;
    }
    *job = (Job){.key = *key, .module_block = block, .footprint = size + key->module.size};
    table->borrower = block ? job : NULL;
    uint8_t *at = (uint8_t *)(job + 1);
    job->key.request = copy_bytes(&at, key->request.data, key->request.size);
    job->application = copy_bytes(&at, application.data, application.size);
    size_t bucket = bucket_of(key);
    LIST_INSERT_HEAD(&table->buckets[bucket], job, in_table);
    table->count++;
    return job;
}

void job_end_loan(JobTable *table)
{
    Job *job = table->borrower;
    if (job) {
        StoreBytes *module = &job->key.module;
        module->data = memcpy(job->module_block, module->data, module->size);
        table->borrower = NULL;
    }
}

void job_destroy(JobTable *table, Job *job)
{
    if (table->borrower == job) {
        table->borrower = NULL;
    }
    LIST_REMOVE(job, in_table);
    table->count--;
    free(job->module_block);
    free(job);
}

static bool same_bytes(StoreBytes left, StoreBytes right)
{
    return left.size == right.size && memcmp(left.data, right.data, left.size) == 0;
}

static bool has_module_of(const Job *job, const StoreKey *key)
{
    if (!key->module.data) {
        return job->key.ticket == key->ticket;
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
    if (job || !key->ticket || !key->module.data) {
        return job;
    }
    /* The job may be older than the ticket. */
    StoreKey by_hash = *key;
    by_hash.ticket = 0;
    return search_bucket(table, &by_hash);
}
