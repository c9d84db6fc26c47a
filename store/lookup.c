/* Getting results and originals. Each call looks among the pending puts first, then in the file. */
#include "store/view.h"

static bool is_denied(const Store *store, const StoreKey *key)
{
    if (store->denials.count == 0 || !denials_have_owner(&store->denials, key->owner)) {
        return false;
    }
    OriginalRecord original = {.hash = key->hash};
    return (key->module.data || view_find_ticket(store, key->owner, key->ticket, &original)) &&
           denials_find(&store->denials, denials_key(key->owner, &original.hash));
}

static void check_for_damage(Store *store, uint32_t owner, int error)
{
    if (error == MDB_CORRUPTED) {
        store->totals.damaged++;
        store_lose(store, (Loss){.owner = owner, .damaged = true});
    }
}

/* False if there is no room to remember it. */
static bool note_use(Store *store, const ResultKey *key, Put *put, StoreUse use)
{
    Touch touch = {*key, database_tick(&store->database), use == STORE_USE_APPLICATION};
    if (put) {
        /* The writer may or may not have read this yet, so the touch is noted as well. */
        put->age.used |= touch.used;
        put->age.stamp = format_id_key(touch.stamp);
    }
    if (touch.used) {
        store->last_application_hit = touch.stamp;
    }
    size_t before = store->touches.count;
    bool noted = touches_note(&store->touches, touch);
    if (store->touches.count != before && (before == 0 || before + 1 == WRITER_ENOUGH_TOUCHES)) {
        pthread_cond_signal(&store->work);
    }
    return noted;
}

static bool find_result(Store *store, const StoreKey *key, StoreUse use, StoreHit *hit)
{
    ResultKey result_key = format_result_key(hit->ticket, key->request);
    Put *put = pending_find_result(&store->pending, key, &result_key);
    if (put && put->use == STORE_USE_REDO && use != STORE_USE_APPLICATION) {
        return false; /* it may yet be dropped */
    }
    if (put) {
        hit->outcome = put->result.outcome;
        hit->code = view_lend(store, put, put->result.code);
        hit->reason = put->result.reason;
        hit->optimizer_nanoseconds = put->result.optimizer_nanoseconds;
    } else if (use != STORE_USE_APPLICATION && touches_contain(&store->doomed, &result_key)) {
        return false;
    } else {
        int error =
            snapshot_read_result(&store->snapshot, key, &result_key, store->optimizer_version, hit);
        check_for_damage(store, key->owner, error);
        if (error) {
            return false;
        }
    }
    /* A warm-up relies on its hit to keep the entry, so one that cannot be noted is none. */
    return use == STORE_USE_WARM_UP || note_use(store, &result_key, put, use) ||
           use == STORE_USE_APPLICATION;
}

/* For a hit that is pending, or whose record does not say. */
static size_t module_size(const Store *store, const StoreKey *key)
{
    OriginalRecord original;
    if (key->module.data) {
        return key->module.size;
    }
    return view_find_ticket(store, key->owner, key->ticket, &original) ? original.module.size : 0;
}

StoreLookup store_get(Store *store, const StoreKey *key, StoreUse use, StoreHit *hit)
{
    view_enter(store);
    StoreTicket ticket = key->module.data ? view_find_module(store, key) : key->ticket;
    *hit = (StoreHit){.ticket = ticket};
    StoreLookup lookup = STORE_HIT;
    if (is_denied(store, key)) {
        lookup = STORE_DENIED_BY_USER;
    } else if (!ticket || !find_result(store, key, use, hit)) {
        bool known = key->module.data || view_knows_ticket(store, key->owner, ticket);
        *hit = (StoreHit){.ticket = known ? ticket : 0};
        lookup = known ? STORE_MISS : STORE_UNKNOWN_TICKET;
    } else if (!hit->module_size) {
        hit->module_size = module_size(store, key);
    }
    view_leave_with_loan(store);
    return lookup;
}

bool store_get_original(Store *store, uint32_t owner, StoreTicket ticket, StoreParts *module)
{
    view_enter(store);
    Put *put = pending_find_ticket(&store->pending, owner, ticket);
    OriginalRecord original;
    int error = MDB_NOTFOUND;
    if (put) {
        *module = view_lend(store, put, put->key.module);
        error = 0;
    } else if (snapshot_find_ticket(&store->snapshot, owner, ticket, &original)) {
        error = snapshot_read_blob(&store->snapshot, &original.module, module);
        check_for_damage(store, owner, error);
    }
    view_leave_with_loan(store);
    return !error;
}

size_t store_describe_original(Store *store, uint32_t owner, StoreTicket ticket, StoreHash *hash)
{
    view_enter(store);
    OriginalRecord original;
    bool found = view_find_ticket(store, owner, ticket, &original);
    view_leave(store);
    *hash = found ? original.hash : (StoreHash){0};
    return found ? original.module.size : 0;
}
