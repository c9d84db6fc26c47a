/* What one round of the writer does to the file, and what follows a failure. */
#include "store/round.h"

#include "store/denial_files.h"
#include "store/entries.h"
#include "store/eviction.h"
#include "store/guard.h"
#include "store/pages.h"

#include <errno.h>
#include <stdlib.h>

/* ---- Replacing the file ---- */

void writer_set_problem(Store *store, int error)
{
    store->totals.problem[0] = '\0';
    if (error) {
        database_describe(&store->database, error, "nothing is being stored",
                          store->totals.problem);
    }
}

void writer_open_file(Store *store, char message[STORE_MESSAGE_SIZE])
{
    Database *database = &store->database;
    int error = database_open(database);
    if (database_error_is_damage(error)) {
        database_describe(database, error, "set aside, starting empty", message);
        store->totals.damaged++;
        error = database_set_aside(database);
        error = error ? error : database_open(database);
    }
    writer_set_problem(store, error);
}

/* With the lock held: ends the loop's snapshot, or waits for the loop to. */
static void retire_snapshot(Store *store)
{
    store->snapshot_wanted = true;
    while (store->lending && store->snapshot_wanted && store->snapshot.live) {
        pthread_cond_wait(&store->progress, &store->lock);
    }
    if (store->snapshot_wanted) {
        snapshot_rest(&store->snapshot);
    }
}

/* Closes the file, lets `change` (if any) act on it, and opens what is there then. */
static int replace_file(Store *store, int (*change)(const Database *))
{
    pthread_mutex_lock(&store->lock);
    store->replacing = true;
    retire_snapshot(store);
    pthread_mutex_unlock(&store->lock);

    snapshot_close(&store->snapshot);
    database_close(&store->database);
    int error = database_relock(&store->database);
    if (error) {
        writer_set_problem(store, error);
    } else {
        error = change ? change(&store->database) : 0;
        char warning[STORE_MESSAGE_SIZE];
        writer_open_file(store, warning);
    }
    store->totals.damaged += change == database_set_aside;

    pthread_mutex_lock(&store->lock);
    store->replacing = false;
    store->file_deleted = false;
    pthread_cond_broadcast(&store->progress);
    pthread_mutex_unlock(&store->lock);
    return error;
}

/* LMDB's file never shrinks by itself. Without room for the copy, it just stays large. */
static void compact(Store *store)
{
    if (database_copy(&store->database) == 0) {
        replace_file(store, database_adopt_copy);
    }
}

void round_compact_if_sparse(Store *store)
{
    enum { LEAST_GAIN = 256 << 10 };
    Database *database = &store->database;
    Batch batch = {.database = database};
    if (!database->env || database_deleted(database) || batch_begin(&batch)) {
        return;
    }
    uint64_t used = batch_used(&batch);
    batch_end(&batch, 0);
    uint64_t size = database_file_size(database);
    if (used + LEAST_GAIN <= size && used <= size - size / 4) {
        compact(store);
    }
}

/* ---- One round ---- */

/* The loop must see this commit, and freed pages cannot be reused while it reads an older one. */
static void announce_commit(void *context)
{
    Round *round = context;
    Store *store = round->store;
    round->committed = round->stored;
    pthread_mutex_lock(&store->lock);
    retire_snapshot(store);
    touches_free(&store->doomed);
    pthread_mutex_unlock(&store->lock);
}

static int begin(Round *round, size_t budget)
{
    Database *database = &round->store->database;
    round->batch = (Batch){
        .database = database, .budget = budget, .committed = announce_commit, .context = round};
    int error = database_deleted(database) ? DATABASE_DELETED : batch_begin(&round->batch);
    return error ? error : batch_sweep(&round->batch);
}

static int write_put(Round *round, const Put *put)
{
    Store *store = round->store;
    bool redoes = put->use == STORE_USE_REDO;
    if (redoes && !entries_may_redo(&round->batch, put)) {
        return 0; /* no loss: no warm-up has been told of it */
    }
    int error = redoes ? 0 : eviction_make_room(store, &round->batch, put);
    pthread_mutex_lock(&store->lock);
    AgeKey age = put->age;
    pthread_mutex_unlock(&store->lock);

    bool stored = false;
    error = error ? error : entries_insert(&round->batch, put, age, &stored);
    round->stored += stored;
    if (!stored) {
        pthread_mutex_lock(&store->lock);
        store_lose(store, (Loss){.owner = put->key.owner,
                                 .full_until = error == DATABASE_FULL ? put->use : 0});
        pthread_mutex_unlock(&store->lock);
    }
    return error == DATABASE_FULL ? 0 : error;
}

static int account_for_damage(Round *round)
{
    for (;;) {
        uint32_t owner;
        pthread_mutex_lock(&round->store->lock);
        bool found = losses_take_damaged(&round->store->losses, &owner);
        pthread_mutex_unlock(&round->store->lock);
        int error = found ? owners_renew_generation(&round->batch, owner) : 0;
        if (error || !found) {
            return error;
        }
    }
}

static int write_round(Round *round)
{
    round->stored = round->committed = 0;
    int error = begin(round, batch_budget(round->store->database.max_size));
    error = error ? error : account_for_damage(round);
    const Put *put = NULL;
    for (size_t i = 0; i < round->put_count && !error; i++) {
        /* The last one's link is not ours to read: the loop may be adding to the queue. */
        put = put ? TAILQ_NEXT(put, queue) : round->first;
        error = write_put(round, put);
    }
    if (!error && round->save_touches) {
        error = eviction_save_touches(round->store, &round->batch);
    }
    error = batch_end(&round->batch, error);
    if (!error) {
        round->committed = round->stored;
    }
    return error;
}

static int finish_flush(Round *round)
{
    Store *store = round->store;
    uint64_t percent = 0;
    int error = begin(round, BATCH_MAX_BUDGET);
    error = error ? error : owners_disk_percent(&round->batch, &percent);
    error = batch_end(&round->batch, error);
    pthread_mutex_lock(&store->lock);
    store->totals.disk_percent = percent;
    pthread_mutex_unlock(&store->lock);
    return error ? error : database_sync(&store->database);
}

static int clear(Round *round)
{
    Command *command = round->command;
    bool alone = false;
    int error = begin(round, BATCH_MAX_BUDGET);
    error = error ? error : owners_count(&round->batch, command->owner, &command->removed, &alone);
    if (!error && !alone) {
        error = entries_clear(&round->batch, command->owner);
    }
    error = batch_end(&round->batch, error);
    if (!error && alone) {
        return replace_file(round->store, database_discard);
    }
    if (!error && command->removed > 0) {
        compact(round->store);
    }
    return error;
}

static int apply_change(Round *round)
{
    const Command *command = round->command;
    int error = begin(round, batch_budget(round->store->database.max_size));
    error = error ? error : command->change(&round->batch, command->context);
    error = batch_end(&round->batch, error);
    return error ? error : database_sync(&round->store->database);
}

/* The cap may be lower than when the file was written. */
static int shrink_to_cap(Round *round)
{
    Database *database = &round->store->database;
    if (database_file_size(database) <= database->max_size + database->max_size / 20) {
        return 0;
    }
    int error = begin(round, BATCH_MAX_BUDGET);
    error = error ? error : eviction_shrink(round->store, &round->batch);
    error = batch_end(&round->batch, error);
    if (!error) {
        compact(round->store);
    }
    return error;
}

static int check_free_list(Round *round)
{
    int error = pages_check_free_list(&round->store->database);
    return database_error_is_damage(error) ? error : 0;
}

/* A damaged page number or count can look like a full map, a fault of the disk or no memory. */
static bool is_damage_in_disguise(Round *round, int error)
{
    const Database *database = &round->store->database;
    switch (error) {
    case EINVAL: /* a write at an offset that no file has */
    case EFAULT: /* or of more pages than LMDB holds */
        return true;
    case MDB_MAP_FULL: /* the map is far wider than that */
        return database_file_size(database) <= database->max_size + database->max_size / 10;
    case EFBIG:
    case ENOMEM:
        return check_free_list(round) != 0;
    default:
        return false;
    }
}

/* Runs a step; after damage, once more on a new file. Any other failure is left for the next. */
static bool attempt(Round *round, int (*step)(Round *))
{
    Store *store = round->store;
    guard_note_progress();
    int error = store->database.env ? step(round) : 0;
    if (error) {
        pthread_mutex_lock(&store->lock);
        losses_add_for_all(&store->losses, database_tick(&store->database));
        pthread_mutex_unlock(&store->lock);
    }
    if (store->database.env && is_damage_in_disguise(round, error)) {
        error = MDB_CORRUPTED;
    }
    if (database_error_is_damage(error) || error == MDB_PANIC) {
        replace_file(store, error == MDB_PANIC ? NULL : database_set_aside);
        error = store->database.env ? step(round) : 0;
    }
    if (!store->database.env) {
        return false; /* opening it gave the reason */
    }
    if (error || round->committed > 0) {
        pthread_mutex_lock(&store->lock);
        writer_set_problem(store, error);
        pthread_mutex_unlock(&store->lock);
    }
    return !error;
}

static void reload_denials(Store *store)
{
    Denials spare = {0};
    store->denials_error = denial_files_load(store->denial_folder.parent, &spare);
    if (!store->denials_error) {
        pthread_mutex_lock(&store->lock);
        Denials whole = spare;
        spare = store->denials;
        store->denials = whole;
        losses_add_for_all(&store->losses, database_tick(&store->database));
        pthread_mutex_unlock(&store->lock);
    }
    free(spare.items);
}

void round_settle_file(Store *store)
{
    attempt(&(Round){.store = store}, check_free_list);
    attempt(&(Round){.store = store}, shrink_to_cap);
}

void round_catch_up(Store *store)
{
    bool reopens =
        !store->database.env || store->file_deleted || database_deleted(&store->database);
    if (reopens) {
        replace_file(store, NULL);
        pthread_mutex_lock(&store->lock);
        losses_add_for_all(&store->losses, database_tick(&store->database));
        pthread_mutex_unlock(&store->lock);
        attempt(&(Round){.store = store}, shrink_to_cap);
    }
    bool found_more = (reopens || store->denials_error) &&
                      denial_folder_open(&store->denial_folder, &store->database, false);
    if ((found_more || store->denials_error) && store->denial_folder.parent >= 0) {
        reload_denials(store);
    }
}

bool round_write(Round *round)
{
    return attempt(round, write_round);
}

void round_run_command(Round *round, bool written)
{
    Store *store = round->store;
    Command *command = round->command;
    if (command->task) {
        command->task(command->context);
        command->succeeded = true;
    } else if (command->clear || command->change) {
        store_note_loss(store, command->owner);
        command->succeeded = attempt(round, command->clear ? clear : apply_change);
        store_note_loss(store, command->owner); /* also for a warm-up that started meanwhile */
    } else {
        command->succeeded = written && attempt(round, finish_flush);
    }
}
