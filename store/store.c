/* The store's calls. Each looks among the pending puts first, then in the file. */
#include "store/store.h"

#include "store/denial_files.h"
#include "store/digest.h"
#include "store/entries.h"
#include "store/guard.h"
#include "store/shared.h"

#include <stdio.h>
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

static Store *create_store(const StoreConfig *config)
{
    Store *store = calloc(1, sizeof *store);
    if (!store) {
        return NULL;
    }
    store->optimizer_version = config->optimizer_version;
    store->totals.max_size = config->max_size;
    pending_init(&store->pending);
    STAILQ_INIT(&store->commands);

    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&store->work, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_cond_init(&store->progress, NULL);
    pthread_mutex_init(&store->lock, NULL);
    /* xxHash picks its vector level at the first long input. Let that be before threads race. */
    digest_extend(0, store, sizeof *store);
    return store;
}

static void destroy_store(Store *store)
{
    guard_set(GUARD_INSIDE);
    snapshot_close(&store->snapshot);
    database_close(&store->database);
    guard_set(GUARD_OUTSIDE);
    database_unlock(&store->database);
    touches_free(&store->doomed);
    losses_free(&store->losses);
    free(store->denials.items);
    pthread_cond_destroy(&store->work);
    pthread_cond_destroy(&store->progress);
    pthread_mutex_destroy(&store->lock);
    free(store);
}

/* `error` is that of locking the folder. */
static void load_denials(Store *store, int error, char message[STORE_MESSAGE_SIZE])
{
    const Database *database = &store->database;
    store->denials_error = error ? error : denial_files_load(database->folder, &store->denials);
    if (store->denials_error && !message[0]) {
        database_describe_file(database, DENIAL_FOLDER, store->denials_error, message);
    }
}

StoreOpenStatus store_open(const StoreConfig *config, Store **opened,
                           char message[STORE_MESSAGE_SIZE])
{
    *opened = NULL;
    message[0] = '\0';
    bool too_small = config->max_size < STORE_MIN_SIZE;
    Store *store = too_small ? NULL : create_store(config);
    if (!store) {
        snprintf(message, STORE_MESSAGE_SIZE, "%s",
                 too_small ? "the cache needs a size of at least 1 MiB" : "out of memory");
        return STORE_FAILED;
    }
    int error = database_lock(&store->database, config);
    if (error != DATABASE_IN_USE) {
        writer_set_problem(store, error);
        if (!error) {
            guard_set(GUARD_INSIDE);
            writer_open_file(store, message);
            guard_set(GUARD_OUTSIDE);
        }
        if (!store->database.env) {
            memcpy(message, store->totals.problem, STORE_MESSAGE_SIZE);
        }
        load_denials(store, error, message);
        losses_add_for_all(&store->losses, database_tick(&store->database));
        error = writer_start(store);
    }
    if (error) {
        database_describe(&store->database, error, "", message);
        destroy_store(store);
        return error == DATABASE_IN_USE ? STORE_IN_USE : STORE_FAILED;
    }
    *opened = store;
    return STORE_OPENED;
}

void store_close(Store *store)
{
    if (!store) {
        return;
    }
    store_release(store);
    pthread_mutex_lock(&store->lock);
    store->closing = true;
    store->awaited = true;
    pthread_cond_signal(&store->work);
    pthread_mutex_unlock(&store->lock);
    pthread_join(store->writer, NULL);
    destroy_store(store);
}

/* ---- The loop's view: the pending puts and a snapshot that lacks none of the others ---- */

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

/* Takes the lock and makes sure of a snapshot. */
static void enter(Store *store)
{
    pthread_mutex_lock(&store->lock);
    guard_set(GUARD_INSIDE);
    end_loan(store);
    while (store->replacing) {
        pthread_cond_wait(&store->progress, &store->lock);
    }
    if (!store->snapshot.live) {
        snapshot_renew(&store->snapshot, &store->database);
        store->snapshot_wanted = false;
    }
    store->lending = true;
}

/* Lets go of the lock with nothing lent. */
static void leave(Store *store)
{
    end_loan(store);
    guard_set(GUARD_OUTSIDE);
    pthread_mutex_unlock(&store->lock);
}

static void leave_with_loan(Store *store)
{
    guard_set(GUARD_BORROWING);
    pthread_mutex_unlock(&store->lock);
}

void store_release(Store *store)
{
    if (store->lending) {
        pthread_mutex_lock(&store->lock);
        leave(store);
    }
}

static StoreParts lend(Store *store, Put *put, StoreBytes bytes)
{
    put->references++;
    store->lent = put;
    store->lent_part = (struct iovec){(void *)bytes.data, bytes.size};
    return (StoreParts){&store->lent_part, bytes.size > 0, bytes.size};
}

static StoreTicket find_module(Store *store, const StoreKey *key)
{
    const Put *put = pending_find_module(&store->pending, key);
    return put ? put->key.ticket : snapshot_find_module(&store->snapshot, key);
}

/* Of a pending original, only the hash and the size are set. */
static bool find_ticket(const Store *store, uint32_t owner, StoreTicket ticket,
                        OriginalRecord *original)
{
    const Put *put = pending_find_ticket(&store->pending, owner, ticket);
    if (put) {
        *original = (OriginalRecord){.module.size = put->key.module.size, .hash = put->key.hash};
    }
    return put || snapshot_find_ticket(&store->snapshot, owner, ticket, original);
}

static bool knows_ticket(const Store *store, uint32_t owner, StoreTicket ticket)
{
    OriginalRecord unused;
    return find_ticket(store, owner, ticket, &unused);
}

static bool is_denied(const Store *store, const StoreKey *key)
{
    if (store->denials.count == 0 || !denials_have_owner(&store->denials, key->owner)) {
        return false;
    }
    OriginalRecord original = {.hash = key->hash};
    return (key->module.data || find_ticket(store, key->owner, key->ticket, &original)) &&
           denials_find(&store->denials, denials_key(key->owner, &original.hash));
}

void store_lose(Store *store, Loss loss)
{
    loss.lost_until = database_tick(&store->database);
    loss.full_until = loss.full_until < loss.lost_until ? loss.full_until : 0;
    losses_add(&store->losses, loss);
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
        hit->code = lend(store, put, put->result.code);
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
    return find_ticket(store, key->owner, key->ticket, &original) ? original.module.size : 0;
}

StoreLookup store_get(Store *store, const StoreKey *key, StoreUse use, StoreHit *hit)
{
    enter(store);
    StoreTicket ticket = key->module.data ? find_module(store, key) : key->ticket;
    *hit = (StoreHit){.ticket = ticket};
    StoreLookup lookup = STORE_HIT;
    if (is_denied(store, key)) {
        lookup = STORE_DENIED_BY_USER;
    } else if (!ticket || !find_result(store, key, use, hit)) {
        bool known = key->module.data || knows_ticket(store, key->owner, ticket);
        *hit = (StoreHit){.ticket = known ? ticket : 0};
        lookup = known ? STORE_MISS : STORE_UNKNOWN_TICKET;
    } else if (!hit->module_size) {
        hit->module_size = module_size(store, key);
    }
    leave_with_loan(store);
    return lookup;
}

bool store_get_original(Store *store, uint32_t owner, StoreTicket ticket, StoreParts *module)
{
    enter(store);
    Put *put = pending_find_ticket(&store->pending, owner, ticket);
    OriginalRecord original;
    int error = MDB_NOTFOUND;
    if (put) {
        *module = lend(store, put, put->key.module);
        error = 0;
    } else if (snapshot_find_ticket(&store->snapshot, owner, ticket, &original)) {
        error = snapshot_read_blob(&store->snapshot, &original.module, module);
        check_for_damage(store, owner, error);
    }
    leave_with_loan(store);
    return !error;
}

size_t store_describe_original(Store *store, uint32_t owner, StoreTicket ticket, StoreHash *hash)
{
    enter(store);
    OriginalRecord original;
    bool found = find_ticket(store, owner, ticket, &original);
    leave(store);
    *hash = found ? original.hash : (StoreHash){0};
    return found ? original.module.size : 0;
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
        return knows_ticket(store, key->owner, key->ticket) ? key->ticket : 0;
    }
    StoreTicket ticket = find_module(store, key);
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
    enter(store);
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
    leave(store);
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

/* Counts what the file does not have yet, each result and each original once. */
static void count_pending(const Store *store, const Put *put, StoreStats *stats)
{
    const StoreKey *key = &put->key;
    if (put->newest_of_result && !snapshot_has_result(&store->snapshot, &put->result_key)) {
        stats->entries++;
        stats->bytes += entries_result_bytes(put);
    }
    OriginalRecord original;
    if (put->newest_of_module &&
        !snapshot_find_ticket(&store->snapshot, key->owner, key->ticket, &original)) {
        stats->bytes += key->module.size;
    }
}

void store_stats(Store *store, uint32_t owner, StoreStats *stats)
{
    enter(store);
    if (store->database.env && database_deleted(&store->database)) {
        writer_set_problem(store, DATABASE_DELETED); /* the writer may not have tried yet */
    }
    *stats = store->totals;
    OwnerRecord usage = snapshot_usage(&store->snapshot, owner);
    stats->entries = usage.entries;
    stats->bytes = usage.bytes;
    uint64_t denied = denials_summarize(&store->denials, owner).digest;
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
    leave(store);
}

bool store_run_command(Store *store, Command *command)
{
    pthread_mutex_lock(&store->lock);
    STAILQ_INSERT_TAIL(&store->commands, command, queue);
    store->awaited = true;
    pthread_cond_signal(&store->work);
    while (!command->done) {
        pthread_cond_wait(&store->progress, &store->lock);
    }
    pthread_mutex_unlock(&store->lock);
    return command->succeeded;
}

bool store_flush(Store *store)
{
    return store_run_command(store, &(Command){0});
}

bool store_clear(Store *store, uint32_t owner, uint64_t *removed)
{
    Command command = {.clear = true, .owner = owner};
    *removed = store_run_command(store, &command) ? command.removed : 0;
    return command.succeeded;
}
