/* Listing and removing, each by a walk through the owner's part of the index. */
#include "store/selection.h"

#include "store/batch.h"
#include "store/storage.h"
#include "store/writer.h"

#include <unistd.h>

/*
 * Deleting in place copies a few pages for each entry. From this share of the entries on, it writes
 * less to copy those that stay. So much free room is worth a copy too.
 */
enum { REBUILT_FROM_SHARE = 16, SPARSE_SHARE = 4, LEAST_GAIN = 256 << 10 };

static_assert(sizeof(StorePosition) == sizeof(EntryKey) - sizeof(OwnerKey), "it ends a key");

typedef struct Walk Walk;
struct Walk {
    Store *store;
    StoreSelection *selection;
    int (*take)(Walk *walk, const FileEntry *entry);
    size_t most_seen;

    Transaction view;
    EntryKey position;
    size_t seen;

    StoreEntryVisitor *visit;
    void *context;
    Array victims; /* of EntryKey */
    uint64_t victims_weight;
};

/* ---- The walk ---- */

static bool is_selected(const Walk *walk, const FileEntry *entry)
{
    const StoreSelection *selection = walk->selection;
    const Result *result = &entry->result;
    StoreBytes name = selection->application;
    bool failed = result->fields.outcome == STORE_DENIED &&
                  result->fields.optimizer_version == walk->store->config.optimizer_version;
    return record_use_time(entry->last_use) < selection->used_before &&
           (failed || !selection->only_failures) &&
           (!selection->hash ||
            !memcmp(selection->hash, &entry->original.hash, sizeof(StoreHash))) &&
           (name.size == 0 || (name.size == result->application.size &&
                               !memcmp(name.data, result->application.data, name.size)));
}

static int consider(void *context, const EntryKey *key, const IndexValue *value)
{
    Walk *walk = context;
    FileEntry entry;
    int error = entries_read(&walk->view, key, value, &entry);
    /* A damaged key can mislead a search, and going back could lead round in a circle. */
    if (error || memcmp(key, &walk->position, sizeof *key) < 0) {
        return error_unless(ERROR_BAD_RECORD, error);
    }
    walk->position = *key;
    if (walk->seen++ >= walk->most_seen) {
        return ERROR_STOP;
    }
    return is_selected(walk, &entry) ? walk->take(walk, &entry) : 0;
}

/* Leaves `view` open. ERROR_STOP if there is more from `position` on. */
static int run_walk(Walk *walk, StorePosition from)
{
    Store *store = walk->store;
    const StoreHash *hash = walk->selection->hash;
    EntryKey *start = &walk->position;
    *start =
        (EntryKey){.owner = record_owner_key(state_owner_in_file(store, walk->selection->owner))};
    if (hash && memcmp(&from, hash, TICKET_HASH_BYTES) != 0) {
        memcpy(&start->ticket, hash, TICKET_HASH_BYTES);
    } else {
        memcpy((char *)start + sizeof(OwnerKey), &from, sizeof from);
    }
    size_t prefix = sizeof(OwnerKey) + (hash ? TICKET_HASH_BYTES : 0);
    int error = transaction_begin(store->database, MDB_RDONLY, 0, &walk->view);
    return error ? error : entries_walk(&walk->view, *start, prefix, consider, walk);
}

static bool finish(Store *store, StoreSelection *selection, int error)
{
    writer_end_turn(store);
    if (error) {
        selection->count = 0;
        selection->ended = false;
        storage_describe(store, error, selection->message);
    }
    return !error;
}

/* ---- Listing ---- */

static int show(Walk *walk, const FileEntry *entry)
{
    StoreSelection *selection = walk->selection;
    const Result *result = &entry->result;
    const Original *original = &entry->original;
    bool with_original = selection->with_originals && record_content_is_sound(&original->module);
    StoreEntry shown = {
        .key = {.owner = selection->owner,
                .module.size = original->module.size,
                .hash = original->hash,
                .ticket = entry->key.ticket,
                .request = result->request},
        .result = {.outcome = (StoreOutcome)result->fields.outcome,
                   .code.size = result->code.size,
                   .reason = result->reason,
                   .reason_code = result->fields.reason_code,
                   .application = result->application,
                   .optimizer_nanoseconds = result->fields.optimizer_nanoseconds},
        .packed_module = with_original ? original->module.bytes : (StoreBytes){0},
        .optimizer_version = result->fields.optimizer_version,
        .created = result->fields.created,
        .last_used = record_use_time(entry->last_use),
        .warmed = !(entry->last_use & USED_BY_APPLICATION),
        .current = result->fields.optimizer_version == walk->store->config.optimizer_version,
        .denied = deny_list_has(&walk->store->deny_list, selection->owner, &original->hash,
                                sizeof original->hash),
    };
    selection->count++;
    if (!walk->visit(walk->context, &shown)) {
        walk->most_seen = 0;
    }
    return 0;
}

bool store_list_slice(Store *store, StoreSelection *selection, StoreEntryVisitor *visit,
                      void *context)
{
    Walk walk = {store, selection, show, STORE_SLICE_ENTRIES, .visit = visit, .context = context};
    writer_take_turn(store);
    /* What cannot be written can still be read, unless a part of it waits for its migration. */
    int error = writer_settle(store);
    selection->count = 0;
    if (store->database && !store->old_file) {
        error = run_walk(&walk, selection->position);
        transaction_abort(&walk.view);
    }
    selection->ended = !error;
    if (error == ERROR_STOP) {
        memcpy(&selection->position, (char *)&walk.position + sizeof(OwnerKey),
               sizeof(StorePosition));
    }
    return finish(store, selection, error_unless(ERROR_STOP, error));
}

/* ---- Removal ---- */

static int add_victim(Walk *walk, const FileEntry *entry)
{
    walk->victims_weight += entries_cost(entry, true).weight;
    return array_append(&walk->victims, &entry->key, sizeof entry->key);
}

static bool selects_all(const StoreSelection *selection)
{
    return !selection->hash && selection->application.size == 0 && !selection->only_failures &&
           selection->used_before == UINT64_MAX;
}

static bool is_worth_a_rebuild(const Walk *walk, uint64_t all_entries)
{
    uint64_t size = database_file_size(walk->store->database);
    uint64_t used = transaction_used(&walk->view);
    uint64_t gain = (size > used ? size - used : 0) + walk->victims_weight;
    return selects_all(walk->selection) ||
           walk->victims.count * REBUILT_FROM_SHARE >= all_entries ||
           (gain >= LEAST_GAIN && gain >= size / SPARSE_SHARE);
}

static int delete_in_place(Store *store, const Array *victims)
{
    const EntryKey *keys = victims->items;
    Batch batch;
    int error = batch_begin(store, &batch);
    for (size_t i = 0; i < victims->count && !error; i++) {
        error = entries_remove(&batch.transaction, &keys[i]);
        error = error ? error : batch_commit_if_large(&batch);
    }
    return batch_end(&batch, error);
}

/* The first way needs no room on the disk, and the last needs less than the second. */
static int remove_victims(Walk *walk)
{
    Store *store = walk->store;
    Account all = entries_sum_accounts(&walk->view);
    Account own = entries_account(&walk->view, record_owner_key(walk->selection->owner));
    bool rebuilds = is_worth_a_rebuild(walk, all.entries);
    transaction_abort(&walk->view);
    if (selects_all(walk->selection) && own.entries > 0 && own.entries == all.entries) {
        return storage_discard(store);
    }
    const Database *before = store->database;
    int error = rebuilds ? storage_rebuild(store, &walk->victims) : 0;
    return store->database == before ? delete_in_place(store, &walk->victims) : error;
}

static int step_remove(Store *store, void *context)
{
    StoreSelection *selection = context;
    Walk walk = {.store = store, .selection = selection, .take = add_victim, .most_seen = SIZE_MAX};
    int error = run_walk(&walk, (StorePosition){0});
    if (selection->count < walk.victims.count) {
        selection->count = walk.victims.count; /* an earlier try may have removed some */
    }
    if (!error && (walk.victims.count > 0 || selects_all(selection))) {
        store_note_loss(store, selection->owner);
        error = remove_victims(&walk);
        store_note_loss(store, selection->owner); /* also for a warm-up that started meanwhile */
    }
    transaction_abort(&walk.view);
    free(walk.victims.items);
    return error;
}

/*
 * No file beside the cache may keep what is cleared. A full disk, which holds up a migration, must
 * not prevent that; but the old file is everyone's, so only the daemon's user or root gives it up.
 */
static int remove_other_files(Store *store, const StoreSelection *selection, int settle_error)
{
    bool runs_the_daemon = selection->owner == geteuid() || selection->owner == 0;
    int error = store->old_file ? settle_error : 0;
    if (error && selects_all(selection) && runs_the_daemon) {
        error = storage_remove_old_file(store);
    }
    error = error ? error : folder_remove(&store->folder, DAMAGED_FILE);
    if (error) {
        storage_set_problem(store, error);
    }
    return error;
}

bool store_remove(Store *store, StoreSelection *selection)
{
    writer_take_turn(store);
    int error = writer_settle(store);
    if (!store->open_error && !selection->only_failures) {
        error = remove_other_files(store, selection, error);
    }
    selection->count = 0;
    selection->ended = true;
    return finish(store, selection, error ? error : writer_attempt(store, step_remove, selection));
}

bool store_clear(Store *store, uint32_t owner, uint64_t *removed)
{
    StoreSelection all = {.owner = owner, .used_before = UINT64_MAX};
    bool cleared = store_remove(store, &all);
    *removed = all.count;
    return cleared;
}
