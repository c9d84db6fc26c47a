/* The statistics of one owner, and the folder in which the daemon saves its own. */
#include "store/database_folder.h"
#include "store/view.h"

/* Counts what the file does not have yet, each result and each original once. */
static void count_pending(const Store *store, const Put *put, StoreStats *stats)
{
    const StoreKey *key = &put->key;
    if (put->newest_of_result && !snapshot_has_result(&store->snapshot, &put->result_key)) {
        stats->entries++;
        stats->bytes += put_result_bytes(put);
    }
    OriginalRecord original;
    if (put->newest_of_module &&
        !snapshot_find_ticket(&store->snapshot, key->owner, key->ticket, &original)) {
        stats->bytes += key->module.size;
    }
}

void store_stats(Store *store, uint32_t owner, StoreStats *stats)
{
    view_enter(store);
    if (store->database.env && database_deleted(&store->database)) {
        /* The writer may not have noticed yet. What the file holds must be stored again. */
        store->file_deleted = true;
        store->file_wanted = true;
        snapshot_rest(&store->snapshot);
        pthread_cond_signal(&store->work);
    }
    *stats = store->totals;
    stats->max_size = store->database.max_size;
    OwnerRecord usage = snapshot_usage(&store->snapshot, owner);
    stats->entries = usage.entries;
    stats->bytes = usage.bytes;
    uint64_t denied = denials_summarize(&store->denials, owner).digest;
    stats->denials_digest = denied;
    stats->generation = usage.generation ? usage.generation ^ denied : 0;
    Loss loss = losses_of(&store->losses, owner);
    stats->lost_until = loss.lost_until;
    stats->full_until = loss.full_until;
    stats->clock = database_tick(&store->database);
    for (Put *put = TAILQ_FIRST(&store->pending.queue); put; put = TAILQ_NEXT(put, queue)) {
        if (put->key.owner == owner) {
            count_pending(store, put, stats);
        }
    }
    stats->file_size = database_file_size(&store->database);
    view_leave(store);
}

int store_open_folder(Store *store)
{
    view_enter(store);
    const Database *database = &store->database;
    bool usable = database->env && !database_folder_is_gone(database);
    int folder = usable ? database_reopen_folder(database) : -1;
    view_leave(store);
    return folder;
}
