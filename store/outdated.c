/* Sorts all keys once, and then reads their entries a slice at a time. */
#include "store/outdated.h"

#include "store/eviction.h"
#include "store/writer.h"

#include <unistd.h>

/* The most that one slice looks at, and the bytes of originals at which it stops. */
enum { SLICE_ENTRIES = 2048, SLICE_BYTES = 4 << 20 };

enum { MIGRATION_WAIT_MICROSECONDS = 50000 };

static int by_owner_and_use(const void *a, const void *b)
{
    const RankedKey *left = a;
    const RankedKey *right = b;
    int order = memcmp(&left->key.owner, &right->key.owner, sizeof(OwnerKey));
    return order ? order : (left->last_use > right->last_use) - (left->last_use < right->last_use);
}

/* A damaged entry is passed over: to a request it is a miss, whichever optimizer made it. Verifying
 * the original also reads it, so that the loop need not wait for the disk when it hands it on. */
static bool is_outdated(Store *store, const Transaction *view, const EntryKey *key,
                        FileEntry *entry)
{
    IndexValue value;
    return !entries_find(view, key, &value) && !entries_read(view, key, &value, entry) &&
           entry->result.fields.optimizer_version != store->config.optimizer_version &&
           record_content_is_sound(&entry->original.module);
}

static int add_found(StoreSearch *search, const FileEntry *entry)
{
    const Result *result = &entry->result;
    void *request = malloc(result->request.size + 1);
    if (!request) {
        return ENOMEM;
    }
    memcpy(request, result->request.data, result->request.size);
    StoreOutdated *found = &search->found[search->count++];
    found->key = (StoreKey){.owner = record_owner(entry->key.owner),
                            .module.size = entry->original.module.size,
                            .hash = entry->original.hash,
                            .ticket = entry->key.ticket,
                            .request = {request, result->request.size}};
    found->application_size = result->fields.application_size;
    memcpy(found->application, result->application.data, result->application.size);
    return 0;
}

static int search_slice(Store *store, StoreSearch *search)
{
    Transaction view;
    int error = transaction_begin(store->database, MDB_RDONLY, 0, &view);
    Array *keys = &search->keys;
    if (!error && !keys->items) {
        error = eviction_list_entries(&view, keys);
        array_sort(keys, sizeof(RankedKey), by_owner_and_use);
    }
    uint64_t bytes = 0;
    for (int seen = 0; !error && keys->count > 0 && seen < SLICE_ENTRIES &&
                       search->count < STORE_OUTDATED_BATCH && bytes < SLICE_BYTES;
         seen++) {
        FileEntry entry;
        if (is_outdated(store, &view, &((RankedKey *)keys->items)[--keys->count].key, &entry)) {
            error = add_found(search, &entry);
            bytes += entry.original.module.size + entry.result.request.size;
        }
    }
    transaction_abort(&view);
    return error;
}

static int step_record_as_current(Store *store, void *unused)
{
    (void)unused;
    store->outdated = false;
    store->database->state.current_optimizer = store->config.optimizer_version;
    Batch batch;
    int error = batch_begin(store, &batch);
    batch.transaction.index_changes++; /* so that it is committed */
    return batch_end(&batch, error);
}

bool store_may_be_outdated(Store *store)
{
    return store->outdated;
}

static void release_found(StoreSearch *search)
{
    while (search->count > 0) {
        free((void *)search->found[--search->count].key.request.data);
    }
}

/* Results that cannot be kept are not worth making. */
static bool is_worth_searching(Store *store)
{
    pthread_mutex_lock(&store->lock);
    bool storing = !store->totals.problem[0];
    pthread_mutex_unlock(&store->lock);
    return storing && store->outdated && !store->open_error;
}

void store_search_outdated(Store *store, StoreSearch *search)
{
    release_found(search);
    writer_take_turn(store);
    /* The writer thread checks and migrates, since it gives way to applications and to a stop. */
    bool waits = store->old_file || store->unchecked;
    search->ended = !is_worth_searching(store) || (!waits && search_slice(store, search) != 0);
    if (!search->ended && !waits && search->count == 0 && search->keys.count == 0) {
        search->ended = true;
        if (!search->incomplete && !writer_catch_up(store)) {
            writer_attempt(store, step_record_as_current, NULL);
        }
    }
    writer_end_turn(store);
    if (search->ended) {
        store_search_release(search);
    } else if (waits) {
        usleep(MIGRATION_WAIT_MICROSECONDS);
    }
}

void store_search_release(StoreSearch *search)
{
    release_found(search);
    free(search->keys.items);
    search->keys = (Array){0};
}
