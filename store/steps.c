#include "store/steps.h"

#include "store/eviction.h"
#include "store/storage.h"

/* A full cache may take this share of the cap more, so that it can be redone. */
enum { REDO_SHARE = 32 };

int step_save_touches(Store *store, void *unused)
{
    (void)unused;
    Batch batch;
    int error = batch_begin(store, &batch);
    return batch_end(&batch, error ? error : batch_save_touches(&batch));
}

/* ---- Puts ---- */

static uint64_t size_of(const Batch *batch, const FileEntry *entry)
{
    Original known;
    bool is_new = entries_find_original(&batch->transaction, &entry->key, &known, NULL) != 0;
    return entries_cost(entry, is_new).weight;
}

/* It takes the place of another optimizer's entry, or of its own mark, and evicts nothing. */
static int admit_redone(const Batch *batch, const FileEntry *entry)
{
    const Transaction *transaction = &batch->transaction;
    IndexValue value;
    Result old;
    int error = entries_find(transaction, &entry->key, &value);
    error = error ? error : entries_read_result(transaction, &entry->key, value.result, &old);
    if (error) {
        return error == MDB_NOTFOUND ? ERROR_BAD_RECORD : error;
    }
    bool is_outdated = old.fields.optimizer_version != entry->result.fields.optimizer_version ||
                       old.fields.outcome == STORE_CRASHED;
    uint64_t room = state_room(batch->store) + batch->store->max_size / REDO_SHARE;
    bool fits = transaction_used(transaction) + size_of(batch, entry) <= room;
    return is_outdated && fits ? 0 : ERROR_NO_ROOM;
}

static int make_room(Batch *batch, const FileEntry *entry, StoreUse use, PutsToWrite *puts)
{
    if (transaction_used(&batch->transaction) + entries_cost(entry, true).weight <=
        state_room(batch->store)) {
        return 0;
    }
    RoomRequest request = {entry->key.owner, size_of(batch, entry), use};
    bool is_like_refused = puts->has_refused && use == puts->refused_use &&
                           !memcmp(&request.owner, &puts->refused_owner, sizeof request.owner);
    if (is_like_refused &&
        transaction_used(&batch->transaction) + request.size > state_room(batch->store)) {
        return ERROR_NO_ROOM;
    }
    int error = eviction_make_room(batch, request);
    if (error == ERROR_NO_ROOM && use != STORE_USE_APPLICATION &&
        request.size < state_commit_size(batch->store)) {
        puts->has_refused = true;
        puts->refused_owner = request.owner;
        puts->refused_use = use;
    }
    return error;
}

/* Fails only if the whole batch has. */
static int write_put(Batch *batch, Put *put, PutsToWrite *puts)
{
    Store *store = batch->store;
    if (!put_is_packed(put)) {
        put->refusal = ENOMEM;
        return 0;
    }
    int error = put->use == STORE_USE_REDO ? admit_redone(batch, &put->entry)
                                           : make_room(batch, &put->entry, put->use, puts);
    pthread_mutex_lock(&store->lock);
    FileEntry entry = put->entry; /* a hit changes its last use */
    pthread_mutex_unlock(&store->lock);
    put->refusal = error ? error : entries_insert(&batch->transaction, &entry);
    return error_unless(ERROR_NO_ROOM, error_unless(ERROR_BAD_RECORD, put->refusal));
}

static bool has_done_enough(const Batch *batch)
{
    return batch->commits > 0 ||
           transaction_size(&batch->transaction) >= state_commit_size(batch->store);
}

int step_write_puts(Store *store, void *puts_to_write)
{
    PutsToWrite *puts = puts_to_write;
    Batch batch;
    int error = batch_begin(store, &batch);
    size_t done = 0;
    for (; !error && done < puts->count && !has_done_enough(&batch); done++) {
        pthread_mutex_lock(&store->lock);
        Put *put =
            batch.last_put ? STAILQ_NEXT(batch.last_put, next) : STAILQ_FIRST(&store->queue.puts);
        pthread_mutex_unlock(&store->lock);
        error = write_put(&batch, put, puts);
        batch.last_put = put;
        batch.puts++;
    }
    error = batch_end(&batch, error);
    puts->count -= done - batch.puts;
    return error;
}

/* ---- Migration ---- */

/* What the new file has already is newer, or was moved before a kill. */
static int migrate_entry(Batch *batch, TicketMaker *tickets, Format1Entry *old)
{
    StoreKey *key = &old->key;
    key->ticket = digest_module(tickets, key).ticket;
    EntryKey entry_key = record_entry_key(key->owner, key->ticket, key->request);
    IndexValue value;
    Original known;
    int error = entries_find(&batch->transaction, &entry_key, &value);
    if (error != MDB_NOTFOUND) {
        return error;
    }
    if (entries_find_original(&batch->transaction, &entry_key, &known, NULL) == 0) {
        key->module.data = NULL;
    }
    PutMemory *memory = &batch->store->packed_puts;
    Put *put = put_create(memory, key, &old->result, old->optimizer_version, old->created);
    if (!put) {
        return ENOMEM;
    }
    put->entry.last_use = old->last_use;
    put_adopt(put, put_pack(memory, put, &batch->store->packer));
    error = put_is_packed(put) ? write_put(batch, put, &(PutsToWrite){0}) : ENOMEM;
    put_destroy(put);
    return error;
}

int step_migrate(Store *store, void *unused)
{
    (void)unused;
    if (!store->old_file) {
        return 0;
    }
    TicketMaker tickets = {0};
    digest_set_secret(&tickets, &store->secret);
    Format1Position position = store->migrated_to;
    Batch batch;
    int error = batch_begin(store, &batch);
    while (!error && !has_done_enough(&batch)) {
        Format1Entry entry;
        error = format1_next(store->old_file, &position, &entry);
        error = error ? error : migrate_entry(&batch, &tickets, &entry);
    }
    bool ended = error == ERROR_STOP;
    if ((error = batch_end(&batch, error_unless(ERROR_STOP, error)))) {
        return error;
    }
    store->migrated_to = position;
    return ended ? storage_remove_old_file(store) : 0;
}

/* ---- A lowered cap ---- */

int step_shrink(Store *store, void *unused)
{
    (void)unused;
    Batch batch;
    int error = batch_begin(store, &batch);
    error = error ? error : eviction_make_room(&batch, (RoomRequest){.use = STORE_USE_APPLICATION});
    error = batch_end(&batch, error_unless(ERROR_NO_ROOM, error));
    error = error ? error : storage_rebuild(store, &(Array){0});
    if (!error) {
        storage_open(store, NULL); /* with the map that the new cap allows */
    }
    return error;
}
