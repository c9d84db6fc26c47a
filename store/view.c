/* Taking and giving up the loop's view, and finding originals in it. */
#include "store/view.h"

#include "store/guard.h"

static void end_loan(Store *store)
{
    put_destroy(put_release(store->lent));
    store->lent = NULL;
    if (store->lending && store->snapshot_wanted) {
        snapshot_rest(&store->snapshot);
        pthread_cond_broadcast(&store->progress);
    }
    store->lending = false;
}

void view_enter(Store *store)
{
    pthread_mutex_lock(&store->lock);
    guard_set(GUARD_INSIDE);
    end_loan(store);
    while (store->replacing) {
        pthread_cond_wait(&store->progress, &store->lock);
    }
    if (!store->snapshot.live && !store->file_deleted) {
        snapshot_renew(&store->snapshot, &store->database);
        store->snapshot_wanted = false;
    }
    store->lending = true;
}

void view_leave(Store *store)
{
    end_loan(store);
    guard_set(GUARD_OUTSIDE);
    pthread_mutex_unlock(&store->lock);
}

void view_leave_with_loan(Store *store)
{
    guard_set(GUARD_BORROWING);
    pthread_mutex_unlock(&store->lock);
}

void store_release(Store *store)
{
    if (store->lending) {
        pthread_mutex_lock(&store->lock);
        view_leave(store);
    }
}

StoreParts view_lend(Store *store, Put *put, StoreBytes bytes)
{
    put->references++;
    store->lent = put;
    store->lent_part = (struct iovec){(void *)bytes.data, bytes.size};
    return (StoreParts){&store->lent_part, bytes.size > 0, bytes.size};
}

StoreTicket view_find_module(Store *store, const StoreKey *key)
{
    const Put *put = pending_find_module(&store->pending, key);
    return put ? put->key.ticket : snapshot_find_module(&store->snapshot, key);
}

bool view_find_ticket(const Store *store, uint32_t owner, StoreTicket ticket,
                      OriginalRecord *original)
{
    const Put *put = pending_find_ticket(&store->pending, owner, ticket);
    if (put) {
        *original = (OriginalRecord){.module.size = put->key.module.size, .hash = put->key.hash};
    }
    return put || snapshot_find_ticket(&store->snapshot, owner, ticket, original);
}

bool view_knows_ticket(const Store *store, uint32_t owner, StoreTicket ticket)
{
    OriginalRecord unused;
    return view_find_ticket(store, owner, ticket, &unused);
}
