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
    return (module_bits ^ request_bits) % JOB_BUCKETS;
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
    void *block = malloc(key->module.size ? key->module.size : 1);
    if (!job || !block) {
        free(job);
        free(block);
        return NULL;
    }
    *job = (Job){.key = *key, .module_block = block, .footprint = size + key->module.size};
    table->borrower = job;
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

Job *job_find(JobTable *table, const StoreKey *key)
{
    Job *job = LIST_FIRST(&table->buckets[bucket_of(key)]);
    while (job && !(job->key.owner == key->owner && same_bytes(job->key.request, key->request) &&
                    same_bytes(job->key.module, key->module))) {
        job = LIST_NEXT(job, in_table);
    }
    return job;
}
