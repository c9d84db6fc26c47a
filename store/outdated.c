/* Walks backwards through the ages, a slice at a time on the writer's thread. */
#include "store/outdated.h"

#include "store/shared.h"

#include <errno.h>
#include <stdlib.h>

/* The most that one slice looks at, and the bytes of originals at which it stops. */
enum { SLICE_ENTRIES = 2048, SLICE_BYTES = 4 << 20 };

static_assert(sizeof((StoreSearch){0}.position) == sizeof(AgeKey), "the position is an age");

typedef struct Slice {
    Store *store;
    StoreSearch *search;
    Snapshot view;
    uint64_t bytes;
} Slice;

/* A damaged entry is passed over: to a request it is a miss, whichever optimizer made it. */
static void consider(Slice *slice, AgeKey age)
{
    Snapshot *view = &slice->view;
    ResultKey key;
    StoredResult result;
    OriginalRecord original;
    StoreParts unused;
    if (table_get(&view->tables, TABLE_AGES, FORMAT_VAL(age), FORMAT_VAL(key), NULL) ||
        snapshot_find_result(view, &key, &result) ||
        result.record.optimizer_version == slice->store->optimizer_version ||
        !snapshot_find_ticket(view, result.record.owner, format_id(&key.ticket), &original) ||
        /* Read here, so that the loop need not wait for the disk when it hands the module on. */
        snapshot_read_blob(view, &original.module, &unused)) {
        return;
    }
    StoreBytes request;
    if (snapshot_copy_request(view, &result, &request)) {
        slice->search->incomplete = true;
        return;
    }
    StoreOutdated *found = &slice->search->found[slice->search->count++];
    found->key = (StoreKey){.owner = result.record.owner,
                            .module.size = original.module.size,
                            .hash = original.hash,
                            .ticket = original.module.id,
                            .request = request};
    found->application_size = result.record.application_size;
    memcpy(found->application, result.application.data, result.application.size);
    slice->bytes += original.module.size + request.size;
}

/* The step that leads to the age before the position, whose own entry may have gone. */
static MDB_cursor_op seek(MDB_cursor *cursor, StoreSearch *search)
{
    MDB_val value;
    bool has_later = search->started &&
                     !mdb_cursor_get(cursor, &FORMAT_VAL(search->position), &value, MDB_SET_RANGE);
    return has_later ? MDB_PREV : MDB_LAST;
}

/* MDB_NOTFOUND at the end of the table. */
static int walk(Slice *slice, MDB_cursor *cursor)
{
    StoreSearch *search = slice->search;
    MDB_cursor_op step = seek(cursor, search);
    for (int seen = 0;
         seen < SLICE_ENTRIES && search->count < STORE_OUTDATED_BATCH && slice->bytes < SLICE_BYTES;
         seen++, step = MDB_PREV) {
        AgeKey age;
        MDB_val value;
        int error = table_step(cursor, step, (MDB_val){0}, FORMAT_VAL(age), &value);
        if (error) {
            return error;
        }
        if (search->started && memcmp(&age, search->position, sizeof age) >= 0) {
            return MDB_CORRUPTED; /* keys out of order would lead round in a circle */
        }
        memcpy(search->position, &age, sizeof age);
        search->started = true;
        consider(slice, age);
    }
    return 0;
}

/* If this commit fails, the next one says the same. */
static void record_as_current(Database *database)
{
    database->outdated = false;
    Tables tables = database->tables;
    if (mdb_txn_begin(database->env, NULL, 0, &tables.txn) == 0) {
        database_commit(database, &tables);
    }
}

static void search_slice(void *context)
{
    Slice *slice = context;
    StoreSearch *search = slice->search;
    Database *database = &slice->store->database;
    pthread_mutex_lock(&slice->store->lock);
    bool storing = !slice->store->totals.problem[0];
    pthread_mutex_unlock(&slice->store->lock);
    /* Results that cannot be kept are not worth making. */
    if (database->outdated && storing) {
        snapshot_renew(&slice->view, database);
    }
    const Tables *tables = &slice->view.tables;
    MDB_cursor *cursor = NULL;
    int error =
        slice->view.live ? mdb_cursor_open(tables->txn, tables->handles[TABLE_AGES], &cursor) : EIO;
    error = error ? error : walk(slice, cursor);
    mdb_cursor_close(cursor);
    snapshot_close(&slice->view);
    search->ended = error && search->count == 0;
    if (search->ended && error == MDB_NOTFOUND && !search->incomplete) {
        record_as_current(database);
    }
}

bool store_may_be_outdated(Store *store)
{
    return store->database.outdated;
}

void store_search_outdated(Store *store, StoreSearch *search)
{
    store_search_release(search);
    Slice slice = {.store = store, .search = search};
    if (!store_run_command(store, &(Command){.task = search_slice, .context = &slice})) {
        search->ended = true;
    }
}

void store_search_release(StoreSearch *search)
{
    while (search->count > 0) {
        free((void *)search->found[--search->count].key.request.data);
    }
}
