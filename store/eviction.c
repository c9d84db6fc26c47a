/*
 * No table is kept in the order of eviction, which would double what each hit and put writes. The
 * index is sorted in memory when room runs out, and enough goes then for that to be rare.
 */
#include "store/eviction.h"

enum { SPARE_SHARE = 64 }; /* of the cap: what is freed beyond the need */

enum { MOST_OF_EMPTY_FILE = 128 << 10 };

/* The entries of one owner that are still to be considered, the lowest rank first. */
typedef struct Share {
    const RankedKey *next;
    const RankedKey *end;
} Share;

typedef struct Eviction {
    Batch *batch;
    RoomRequest request;
    uint64_t spared_rank; /* entries stay from this rank on */
    Array keys;
    Array shares;
} Eviction;

static int append_key(void *keys, const EntryKey *key, const IndexValue *value)
{
    return array_append(keys, &(RankedKey){*key, value->last_use}, sizeof(RankedKey));
}

int eviction_list_entries(const Transaction *transaction, Array *keys)
{
    return entries_walk(transaction, (EntryKey){0}, 0, append_key, keys);
}

static int compare_owners(OwnerKey a, OwnerKey b)
{
    return memcmp(&a, &b, sizeof a);
}

static int by_owner_and_rank(const void *a, const void *b)
{
    const RankedKey *left = a;
    const RankedKey *right = b;
    int order = compare_owners(left->key.owner, right->key.owner);
    uint64_t left_rank = record_rank(left->last_use);
    uint64_t right_rank = record_rank(right->last_use);
    return order ? order : (left_rank > right_rank) - (left_rank < right_rank);
}

static int find_shares(Eviction *eviction)
{
    int error = eviction_list_entries(&eviction->batch->transaction, &eviction->keys);
    array_sort(&eviction->keys, sizeof(RankedKey), by_owner_and_rank);
    const RankedKey *keys = eviction->keys.items;
    size_t count = eviction->keys.count;
    for (size_t first = 0, end = 0; first < count && !error; first = end) {
        while (end < count && !compare_owners(keys[end].key.owner, keys[first].key.owner)) {
            end++;
        }
        error = array_append(&eviction->shares, &(Share){keys + first, keys + end}, sizeof(Share));
    }
    return error;
}

static bool may_lose(const Eviction *eviction, const Share *share)
{
    return share && record_rank(share->next->last_use) < eviction->spared_rank;
}

/* The largest owner pays. If a warm-up may take nothing from that one, its own owner does. */
static Share *choose_share(const Eviction *eviction)
{
    Share *shares = eviction->shares.items;
    Share *own = NULL;
    Share *largest = NULL;
    uint64_t most = 0;
    for (size_t i = 0; i < eviction->shares.count; i++) {
        if (shares[i].next == shares[i].end) {
            continue;
        }
        OwnerKey owner = shares[i].next->key.owner;
        uint64_t weight = entries_account(&eviction->batch->transaction, owner).weight;
        if (!compare_owners(owner, eviction->request.owner)) {
            own = &shares[i];
            weight += eviction->request.size;
        }
        if (weight >= most) {
            largest = &shares[i];
            most = weight;
        }
    }
    if (eviction->request.size > most) {
        return NULL; /* the new entry alone would be the largest share */
    }
    return may_lose(eviction, largest) ? largest : may_lose(eviction, own) ? own : NULL;
}

/*
 * The loop goes on answering from the last commit, and a warm-up must never be told of an entry
 * that then goes. So either the hit comes first and the entry stays, or this does and the hit is a
 * miss.
 */
static int evict(Batch *batch, const RankedKey *victim)
{
    Store *store = batch->store;
    const EntryKey *key = &victim->key;
    pthread_mutex_lock(&store->lock);
    bool stays = touches_find(&store->touches, key);
    bool marked = !stays && tree_add(&store->evicted, key, sizeof *key, sizeof *key);
    if (marked) {
        uint64_t rank = record_rank(victim->last_use);
        uint64_t now = state_tick(store);
        state_add_loss(store, (Loss){key->owner, .lost_until = rank < now ? rank : now});
        store->totals.evictions++;
    }
    pthread_mutex_unlock(&store->lock);
    if (!marked) {
        return stays ? 0 : ENOMEM;
    }
    int error = entries_remove(&batch->transaction, key);
    return error ? error : batch_commit_if_large(batch);
}

static bool has_room(const Batch *batch, uint64_t size)
{
    return transaction_used(&batch->transaction) + size <= state_room(batch->store);
}

int eviction_make_room(Batch *batch, RoomRequest request)
{
    Store *store = batch->store;
    if (has_room(batch, request.size) || request.size > state_room(store)) {
        return has_room(batch, request.size) ? 0 : ERROR_NO_ROOM;
    }
    uint64_t now = state_tick(store);
    Eviction eviction = {.batch = batch, .request = request, .spared_rank = UINT64_MAX};
    if (request.use != STORE_USE_APPLICATION) {
        eviction.spared_rank = request.use < now ? request.use : now;
    }
    int error = batch_save_touches(batch);
    error = error ? error : find_shares(&eviction);
    uint64_t wanted = request.size + store->max_size / SPARE_SHARE;
    for (Share *share; !error && !has_room(batch, wanted) && (share = choose_share(&eviction));) {
        error = evict(batch, share->next++);
    }
    /* If the new entry then finds no run of free pages, a rebuilt file must have room for it. */
    error = error ? error : batch_commit(batch);
    free(eviction.keys.items);
    free(eviction.shares.items);
    if (error || has_room(batch, request.size)) {
        return error;
    }
    /* Pages that no entry owns are the work of damage. */
    bool is_empty = entries_sum_accounts(&batch->transaction).entries == 0;
    return is_empty && transaction_used(&batch->transaction) > MOST_OF_EMPTY_FILE ? MDB_CORRUPTED
                                                                                  : ERROR_NO_ROOM;
}
