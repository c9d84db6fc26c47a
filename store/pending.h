/* Puts that wait for the writer, in order of arrival, and findable by gets meanwhile. */
#ifndef SPVCACHE_STORE_PENDING_H
#define SPVCACHE_STORE_PENDING_H

#include "store/format.h"

#include <sys/queue.h>

enum { PENDING_BUCKETS = 1024 };

typedef enum PendingIndex {
    PENDING_BY_RESULT,
    PENDING_BY_TICKET, /* this and the next hold only puts that came with their module */
    PENDING_BY_HASH,
    PENDING_INDEX_COUNT,
} PendingIndex;

/* Only `age`, `references` and the two flags change once it is in the table. */
typedef struct Put {
    StoreKey key; /* its ticket is set; these bytes and the result's follow the struct */
    StoreResult result;
    ResultKey result_key;
    uint64_t optimizer_version;
    /* With a new ticket, the next id: a hit then finds the code's chunks behind the original's,
     * in the same leaf. Otherwise 0. */
    uint64_t code_id;
    StoreUse use;
    AgeKey age;
    void *adopted; /* the block that holds the module instead, or NULL */
    size_t size;
    unsigned references;
    bool newest_of_result; /* among the pending puts */
    bool newest_of_module;
    TAILQ_ENTRY(Put) queue;
    LIST_ENTRY(Put) chains[PENDING_INDEX_COUNT];
} Put;

typedef struct Pending {
    TAILQ_HEAD(PutQueue, Put) queue;
    LIST_HEAD(PutChain, Put) buckets[PENDING_INDEX_COUNT][PENDING_BUCKETS];
    size_t count;
    size_t size;
} Pending;

/* With one reference and no ticket yet. It takes `adopted`, unless it returns NULL for want of
 * memory, and borrows all other bytes until put_copy_bytes. */
Put *put_create(const StoreKey *key, const StoreResult *result, void *adopted);
void put_copy_bytes(Put *put);
/* Takes NULL. */
void put_destroy(Put *put);
/* Drops a reference. Returns the put, for put_destroy, if that was the last. Takes NULL. */
Put *put_release(Put *put);
/* What it adds to its owner's `bytes`, apart from its original. */
uint64_t put_result_bytes(const Put *put);

/* `pending` starts as zeros. */
void pending_init(Pending *pending);
/* Takes over the caller's reference. */
void pending_add(Pending *pending, Put *put);
/* Hands it back. */
Put *pending_take_oldest(Pending *pending);

/* Each gives the newest match, or NULL. */
Put *pending_find_module(const Pending *pending, const StoreKey *key);
Put *pending_find_ticket(const Pending *pending, uint32_t owner, StoreTicket ticket);
Put *pending_find_result(const Pending *pending, const StoreKey *key, const ResultKey *result_key);

#endif
