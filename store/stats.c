/* What the store tells of one owner, and the folder in which the daemon saves its own counts. */
#include "store/state.h"

#include <sys/param.h>

enum { USUAL_DISK_PERCENT = 40 };

void store_note_loss(Store *store, uint32_t owner)
{
    pthread_mutex_lock(&store->lock);
    state_add_loss(store, (Loss){record_owner_key(owner), .lost_until = state_tick(store)});
    pthread_mutex_unlock(&store->lock);
}

bool store_is_full(Store *store, uint32_t owner, StoreUse use)
{
    if (use == STORE_USE_APPLICATION) {
        return false;
    }
    pthread_mutex_lock(&store->lock);
    bool full = use <= state_loss_of(store, record_owner_key(owner)).full_until;
    pthread_mutex_unlock(&store->lock);
    return full;
}

/* One that has been replaced is not: the writer may have done that just now. */
static bool file_is_missing(const Store *store)
{
    return folder_is_gone(&store->folder, store->config.directory) ||
           (state_file_is_gone(store) && !folder_has(&store->folder, CACHE_FILE));
}

static void count_file(const Store *store, OwnerKey owner, StoreStats *stats)
{
    Account account = entries_account(&store->snapshot, owner);
    Account old = store->old_file ? format1_account(store->old_file, owner) : (Account){0};
    stats->entries = MAX(account.entries, old.entries);
    stats->bytes = MAX(account.bytes, old.bytes);
    stats->generation = account.generation ? account.generation ^ stats->denials_digest : 0;
    stats->file_size = database_file_size(store->database);
    uint64_t bytes = entries_sum_accounts(&store->snapshot).bytes;
    if (bytes > 0) {
        /* The cap also holds the pages that commits have freed. */
        stats->disk_percent = transaction_used(&store->snapshot) * 110 / bytes + 1;
    }
}

static void count_queue(const PutQueue *queue, OwnerKey owner, StoreStats *stats)
{
    int64_t bytes = (int64_t)stats->bytes;
    for (const Put *put = STAILQ_FIRST(&queue->puts); put; put = STAILQ_NEXT(put, next)) {
        if (memcmp(&put->entry.key.owner, &owner, sizeof owner) == 0) {
            stats->entries += put->adds_entry;
            bytes += put->added_bytes;
        }
    }
    stats->bytes = (uint64_t)MAX(bytes, 0);
}

void store_stats(Store *store, uint32_t owner, StoreStats *stats)
{
    uint64_t denials_digest = deny_list_summarize(&store->deny_list, owner).digest;
    pthread_mutex_lock(&store->lock);
    *stats = store->totals;
    stats->denials_digest = denials_digest;
    stats->read_only = store->database && store->folder.read_only;
    stats->max_size = store->max_size;
    stats->disk_percent = USUAL_DISK_PERCENT;
    OwnerKey in_file = record_owner_key(state_owner_in_file(store, owner));
    if (store->database && file_is_missing(store)) {
        store->file_is_gone = true;
        store->loss_of_all.lost_until = state_tick(store);
        state_schedule(store, STATE_REOPEN_DELAY_MS);
    } else if (store->database) {
        count_file(store, in_file, stats);
    }
    count_queue(&store->queue, in_file, stats);
    Loss loss = state_loss_of(store, record_owner_key(owner));
    stats->lost_until = loss.lost_until;
    stats->full_until = loss.full_until;
    stats->clock = state_tick(store);
    pthread_mutex_unlock(&store->lock);
}

int store_open_folder(Store *store)
{
    pthread_mutex_lock(&store->lock);
    bool usable = store->database && !store->folder.read_only &&
                  !folder_is_gone(&store->folder, store->config.directory);
    int folder = usable ? folder_reopen(store->folder.fd) : -1;
    pthread_mutex_unlock(&store->lock);
    return folder;
}
