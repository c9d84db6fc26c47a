/* Takes puts in for the writer, or refuses them, and keeps count of what is lost that way. */
#include "store/entries.h"
#include "store/view.h"

#include <stdlib.h>

/* Pending puts: past the first pair the caller should hold back, past the second they are dropped.
 * The largest entry, of twice 64 MiB, still fits on top of a backlog. */
enum {
    BACKLOG_SIZE = 16 << 20,
    BACKLOG_COUNT = 4096,
    BACKLOG_TOUCHES = TOUCHES_MAX / 4 * 3,
    MAX_PENDING_SIZE = 192 << 20,
    MAX_PENDING_COUNT = 65536,
};

void store_lose(Store *store, Loss loss)
{
    loss.lost_until = database_tick(&store->database);
    loss.full_until = loss.full_until < loss.lost_until ? loss.full_until : 0;
    losses_add(&store->losses, loss);
}

/* The ticket to file a put under, or 0 to drop it. */
static StoreTicket admit(Store *store, Put *put)
{
    const StoreKey *key = &put->key;
    if (!store->database.env || store->pending.count >= MAX_PENDING_COUNT ||
        store->pending.size + put->size > MAX_PENDING_SIZE ||
        !entries_could_fit(put, store->database.max_size)) {
        return 0;
    }
    if (!key->module.data) {
        return view_knows_ticket(store, key->owner, key->ticket) ? key->ticket : 0;
    }
    StoreTicket ticket = view_find_module(store, key);
    if (!ticket) {
        ticket = database_tick(&store->database);
        put->code_id = database_tick(&store->database);
    }
    return ticket;
}

StoreTicket store_begin_put(Store *store, const StoreKey *key, const StoreResult *result,
                            StoreUse use, void **module_block)
{
    Put *put = put_create(key, result, module_block ? *module_block : NULL);
    view_enter(store);
    StoreTicket ticket = put ? admit(store, put) : 0;
    if (!ticket) {
        bool too_large = put && !entries_could_fit(put, store->database.max_size);
        store_lose(store, (Loss){.owner = key->owner, .full_until = too_large ? use : 0});
        store->totals.dropped++;
        if (!store->database.env && !store->file_wanted) {
            store->file_wanted = true;
            pthread_cond_signal(&store->work);
        }
    }
    view_leave(store);
    if (!ticket) {
        free(put); /* the block stays the caller's */
        return 0;
    }
    if (module_block) {
        *module_block = NULL;
    }
    put->key.ticket = ticket;
    put->use = use;
    store->begun = put;
    return ticket;
}

void store_finish_put(Store *store)
{
    Put *put = store->begun;
    if (!put) {
        return;
    }
    store->begun = NULL;
    put_copy_bytes(put);
    put->result_key = format_result_key(put->key.ticket, put->key.request);
    put->optimizer_version = store->optimizer_version;
    put->age = (AgeKey){format_owner_key(put->key.owner), put->use == STORE_USE_APPLICATION,
                        format_id_key(database_tick(&store->database))};
    pthread_mutex_lock(&store->lock);
    pending_add(&store->pending, put);
    bool wake = store->pending.count == 1 || store->pending.size >= WRITER_ENOUGH_PUTS;
    pthread_mutex_unlock(&store->lock);
    if (wake) {
        pthread_cond_signal(&store->work);
    }
}

StoreTicket store_put(Store *store, const StoreKey *key, const StoreResult *result, StoreUse use)
{
    StoreTicket ticket = store_begin_put(store, key, result, use, NULL);
    store_finish_put(store);
    return ticket;
}

void store_note_loss(Store *store, uint32_t owner)
{
    pthread_mutex_lock(&store->lock);
    store_lose(store, (Loss){.owner = owner});
    pthread_mutex_unlock(&store->lock);
}

bool store_is_full(Store *store, uint32_t owner, StoreUse use)
{
    if (use == STORE_USE_APPLICATION) {
        return false;
    }
    pthread_mutex_lock(&store->lock);
    bool full = use <= losses_of(&store->losses, owner).full_until;
    pthread_mutex_unlock(&store->lock);
    return full;
}

bool store_backlogged(Store *store)
{
    pthread_mutex_lock(&store->lock);
    bool backlogged = store->pending.size > BACKLOG_SIZE || store->pending.count > BACKLOG_COUNT ||
                      store->touches.count > BACKLOG_TOUCHES;
    pthread_mutex_unlock(&store->lock);
    return backlogged;
}
