/* The writer thread: when to write, what one round does, and what follows a failure. */
#include "store/denial_files.h"
#include "store/entries.h"
#include "store/eviction.h"
#include "store/guard.h"
#include "store/pages.h"

#include <errno.h>
#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum {
    PUT_DELAY_MS = 50, /* for more puts to share the commit */
    TOUCH_DELAY_MS = 5000,
    TRIM_DELAY_MS = 500,
    REOPEN_DELAY_MS = 1000,
    NICENESS = 10, /* about a tenth of a processor that a busy thread also wants */
};

/* What the writer took on in one go: the oldest puts, then at most one command. */
typedef struct Round {
    Store *store;
    Batch batch;
    Put *first;
    size_t put_count;
    bool save_touches;
    Command *command;

    size_t stored;    /* puts written so far */
    size_t committed; /* those of them that have reached the file */
} Round;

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
        int error = found ? entries_renew_generation(&round->batch, owner) : 0;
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
    error = error ? error : entries_disk_percent(&round->batch, &percent);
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
    error = error ? error : entries_count(&round->batch, command->owner, &command->removed, &alone);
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
    store->denials_error = denial_files_load(store->database.folder, &spare);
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

/* What kept the file from being opened, or the denials from being read, may have passed. */
static void catch_up(Store *store)
{
    if (!store->database.env) {
        replace_file(store, NULL);
        attempt(&(Round){.store = store}, shrink_to_cap);
    }
    if (store->denials_error && store->database.folder >= 0) {
        reload_denials(store);
    }
}

static void run_command(Round *round, bool written)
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

/* ---- Scheduling; called with the lock held ---- */

static uint64_t now_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000 + (uint64_t)time.tv_nsec / 1000000;
}

/* When each kind of work is due; 0 while there is none of it. */
typedef struct Deadlines {
    uint64_t puts;
    uint64_t touches;
    uint64_t trim;
    uint64_t reopen;
} Deadlines;

static bool is_due(uint64_t *deadline, bool has_work, uint64_t delay, uint64_t *earliest)
{
    *deadline = !has_work ? 0 : *deadline ? *deadline : now_ms() + delay;
    if (has_work && *deadline < *earliest) {
        *earliest = *deadline;
    }
    return has_work && *deadline <= now_ms();
}

static void sleep_until(Store *store, uint64_t deadline)
{
    if (deadline == UINT64_MAX) {
        pthread_cond_wait(&store->work, &store->lock);
        return;
    }
    struct timespec time = {(time_t)(deadline / 1000), (long)(deadline % 1000) * 1000000};
    pthread_cond_timedwait(&store->work, &store->lock, &time);
}

/* A burst of puts leaves the heap large; an idle daemon should be small. */
static void trim_heap(Store *store)
{
    pthread_mutex_unlock(&store->lock);
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    pthread_mutex_lock(&store->lock);
}

static Round wait_for_round(Store *store, Deadlines *due)
{
    for (;;) {
        uint64_t earliest = UINT64_MAX;
        Command *command = STAILQ_FIRST(&store->commands);
        bool touches = is_due(&due->touches, store->touches.count, TOUCH_DELAY_MS, &earliest) ||
                       store->touches.count >= WRITER_ENOUGH_TOUCHES || command || store->closing;
        bool puts = is_due(&due->puts, store->pending.count, PUT_DELAY_MS, &earliest) ||
                    store->pending.size >= WRITER_ENOUGH_PUTS;
        bool reopen = is_due(&due->reopen, store->file_wanted, REOPEN_DELAY_MS, &earliest);
        if (puts || touches || reopen) {
            *due = (Deadlines){.touches = touches ? 0 : due->touches,
                               .trim = now_ms() + TRIM_DELAY_MS};
            return (Round){.store = store,
                           .first = TAILQ_FIRST(&store->pending.queue),
                           .put_count = store->pending.count,
                           .save_touches = touches,
                           .command = command};
        }
        if (is_due(&due->trim, due->trim && !store->pending.count, 0, &earliest)) {
            due->trim = 0;
            trim_heap(store);
        } else {
            sleep_until(store, earliest);
        }
    }
}

static void run_round(Round *round)
{
    Store *store = round->store;
    bool has_future = !store->closing || round->put_count > 0;
    store->file_wanted = false;
    pthread_mutex_unlock(&store->lock);
    if (has_future) {
        catch_up(store);
    }
    bool written = attempt(round, write_round);
    pthread_mutex_lock(&store->lock);

    store->totals.dropped += round->put_count - round->committed;
    for (size_t i = 0; i < round->put_count; i++) {
        Put *put = put_release(pending_take_oldest(&store->pending));
        pthread_mutex_unlock(&store->lock); /* freeing may go to the kernel */
        put_destroy(put);
        pthread_mutex_lock(&store->lock);
    }
    if (!written) {
        touches_free(&store->touches);
        touches_free(&store->doomed);
        losses_add_for_all(&store->losses, database_tick(&store->database));
    }
    Command *command = round->command;
    if (command) {
        pthread_mutex_unlock(&store->lock);
        run_command(round, written);
        pthread_mutex_lock(&store->lock);
        STAILQ_REMOVE_HEAD(&store->commands, queue);
        command->done = true;
        pthread_cond_broadcast(&store->progress);
    }
}

/* Lets the loop and its clients go first, where the system allows it. SCHED_IDLE would do that
 * better, but could starve this thread while it holds the lock. */
static void give_way(void)
{
    if (sched_getscheduler(0) == SCHED_OTHER) {
        sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
    }
    id_t thread = (id_t)gettid();
    setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + NICENESS);
}

static void *run_writer(void *context)
{
    Store *store = context;
    give_way();
    guard_start_thread();
    guard_set(GUARD_INSIDE);
    attempt(&(Round){.store = store}, check_free_list);
    attempt(&(Round){.store = store}, shrink_to_cap);

    Deadlines due = {0};
    pthread_mutex_lock(&store->lock);
    for (bool last = false; !last;) {
        Round round = wait_for_round(store, &due);
        last = store->closing && !round.command;
        run_round(&round);
    }
    pthread_mutex_unlock(&store->lock);
    guard_end_thread();
    return NULL;
}

int writer_start(Store *store)
{
    /* Signals are the loop's business. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigdelset(&all, SIGBUS);
    sigdelset(&all, SIGSEGV);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&store->writer, NULL, run_writer, store);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}
