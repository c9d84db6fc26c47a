/* Puts that wait for the writer, in order of arrival, and findable by gets meanwhile. */
#include "store/pending.h"

#include <stdlib.h>

static StoreBytes copy_bytes(uint8_t **at, StoreBytes bytes)
{
    if (!bytes.data) {
        return (StoreBytes){0};
    }
    StoreBytes copy = {memcpy(*at, bytes.data, bytes.size), bytes.size};
    *at += bytes.size;
    return copy;
}

static StoreBytes short_text(StoreBytes text)
{
    return (StoreBytes){text.data, text.size < FORMAT_MAX_TEXT ? text.size : FORMAT_MAX_TEXT};
}

Put *put_create(const StoreKey *key, const StoreResult *result, void *adopted)
{
    StoreBytes reason = short_text(result->reason);
    StoreBytes application = short_text(result->application);
    size_t module_size = key->module.data ? key->module.size : 0;
    size_t size = sizeof(Put) + module_size + result->code.size + key->request.size + reason.size +
                  application.size;
    Put *put = malloc(adopted ? size - module_size : size);
    if (!put) {
        return NULL;
    }
    *put = (Put){.key = *key, .result = *result, .adopted = adopted, .size = size, .references = 1};
    put->result.reason = reason;
    put->result.application = application;
    return put;
}

void put_copy_bytes(Put *put)
{
    uint8_t *at = (uint8_t *)(put + 1);
    put->result.code = copy_bytes(&at, put->result.code);
    if (!put->adopted) {
        put->key.module = copy_bytes(&at, put->key.module);
    }
    put->key.request = copy_bytes(&at, put->key.request);
    put->result.reason = copy_bytes(&at, put->result.reason);
    put->result.application = copy_bytes(&at, put->result.application);
}

void put_destroy(Put *put)
{
    if (put) {
        free(put->adopted);
        free(put);
    }
}

Put *put_release(Put *put)
{
    return put && --put->references == 0 ? put : NULL;
}

uint64_t put_result_bytes(const Put *put)
{
    size_t request_size = put->key.request.size;
    return put->result.code.size + (request_size > FORMAT_MAX_INLINE_REQUEST ? request_size : 0);
}

static size_t result_bucket(const ResultKey *key)
{
    return format_spread_result(key) % PENDING_BUCKETS;
}

static size_t ticket_bucket(StoreTicket ticket)
{
    return format_spread(ticket) % PENDING_BUCKETS;
}

static size_t hash_bucket(const StoreHash *hash)
{
    return format_id(hash) % PENDING_BUCKETS;
}

/* A put by ticket says nothing of the original, so it is in the first index alone. */
static int index_count(const Put *put)
{
    return put->key.module.data ? PENDING_INDEX_COUNT : 1;
}

void pending_init(Pending *pending)
{
    TAILQ_INIT(&pending->queue);
}

/* Settled once, so that counting the pending puts need not search them for each. */
static void mark_as_newest(const Pending *pending, Put *put)
{
    put->newest_of_result = true;
    Put *older = pending_find_result(pending, &put->key, &put->result_key);
    if (older) {
        older->newest_of_result = false;
    }
    put->newest_of_module = put->key.module.data != NULL;
    older = pending_find_ticket(pending, put->key.owner, put->key.ticket);
    if (older && put->newest_of_module) {
        older->newest_of_module = false;
    }
}

void pending_add(Pending *pending, Put *put)
{
    mark_as_newest(pending, put);
    size_t buckets[PENDING_INDEX_COUNT] = {
        [PENDING_BY_RESULT] = result_bucket(&put->result_key),
        [PENDING_BY_TICKET] = ticket_bucket(put->key.ticket),
        [PENDING_BY_HASH] = hash_bucket(&put->key.hash),
    };
    for (int index = 0; index < index_count(put); index++) {
        LIST_INSERT_HEAD(&pending->buckets[index][buckets[index]], put, chains[index]);
    }
    TAILQ_INSERT_TAIL(&pending->queue, put, queue);
    pending->count++;
    pending->size += put->size;
}

Put *pending_take_oldest(Pending *pending)
{
    Put *put = TAILQ_FIRST(&pending->queue);
    for (int index = 0; index < index_count(put); index++) {
        LIST_REMOVE(put, chains[index]);
    }
    TAILQ_REMOVE(&pending->queue, put, queue);
    pending->count--;
    pending->size -= put->size;
    return put;
}

static bool same_bytes(StoreBytes a, StoreBytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

/* Usually nothing is pending, and a hit then need not fetch a bucket from memory. */
static Put *first_in(const Pending *pending, PendingIndex index, size_t bucket)
{
    return pending->count > 0 ? LIST_FIRST(&pending->buckets[index][bucket]) : NULL;
}

Put *pending_find_module(const Pending *pending, const StoreKey *key)
{
    Put *put = first_in(pending, PENDING_BY_HASH, hash_bucket(&key->hash));
    while (put && !(put->key.owner == key->owner &&
                    memcmp(&put->key.hash, &key->hash, sizeof key->hash) == 0 &&
                    same_bytes(put->key.module, key->module))) {
        put = LIST_NEXT(put, chains[PENDING_BY_HASH]);
    }
    return put;
}

Put *pending_find_ticket(const Pending *pending, uint32_t owner, StoreTicket ticket)
{
    Put *put = first_in(pending, PENDING_BY_TICKET, ticket_bucket(ticket));
    while (put && !(put->key.owner == owner && put->key.ticket == ticket)) {
        put = LIST_NEXT(put, chains[PENDING_BY_TICKET]);
    }
    return put;
}

Put *pending_find_result(const Pending *pending, const StoreKey *key, const ResultKey *result_key)
{
    Put *put = first_in(pending, PENDING_BY_RESULT, result_bucket(result_key));
    while (put && !(put->key.owner == key->owner &&
                    memcmp(&put->result_key, result_key, sizeof *result_key) == 0 &&
                    same_bytes(put->key.request, key->request))) {
        put = LIST_NEXT(put, chains[PENDING_BY_RESULT]);
    }
    return put;
}
