#include "store/writer.h"

#include "store/storage.h"

#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    MOST_REBUILDS = 3,
    TRIM_DELAY_MS = 500,
    NICENESS = 10,
};

/* ---- Writing ---- */

/* A damaged size or page number can pass for a lack of room, of memory or of disk. */
static bool rebuilding_may_help(int error)
{
    return error_is_damage(error) || error == MDB_MAP_FULL || error == ENOMEM || error == EFBIG;
}

static int attempt(Store *store, Step *step, void *context)
{
    int error = step(store, context);
    for (int i = 0; i < MOST_REBUILDS && !store->open_error && rebuilding_may_help(error); i++) {
        if ((error = storage_rebuild(store, &(Array){0}))) {
            break;
        }
        error = step(store, context);
    }
    if (store->open_error || (!error_is_damage(error) && error != MDB_PANIC)) {
        return error;
    }
    if (error == MDB_PANIC) {
        storage_open(store, NULL); /* a write of LMDB's own head has failed */
    } else {
        storage_set_aside(store);
    }
    return store->open_error ? store->open_error : step(store, context);
}

int writer_attempt(Store *store, Step *step, void *context)
{
    if (store->open_error) {
        return store->open_error;
    }
    folder_mark(&store->folder, WRITING_MARK);
    int error = attempt(store, step, context);
    folder_remove(&store->folder, WRITING_MARK);
    if (error) {
        storage_set_problem(store, error);
    }
    return error;
}

/* Packs the puts that wait now, and returns their number. */
static size_t pack_queue(Store *store)
{
    PutQueue *queue = &store->queue;
    pthread_mutex_lock(&store->lock);
    size_t count = queue->count;
    for (size_t left = queue->unpacked_count; left > 0; left--) {
        const Put *put = queue->first_unpacked;
        pthread_mutex_unlock(&store->lock);
        PackedContents contents = put_pack(&store->packed_puts, put, &store->packer);
        pthread_mutex_lock(&store->lock);
        put_queue_adopt_packed(queue, contents);
    }
    pthread_mutex_unlock(&store->lock);
    return count;
}

static void give_up(Store *store, size_t puts)
{
    pthread_mutex_lock(&store->lock);
    for (; puts > 0; puts--) {
        put_destroy(put_queue_take_first(&store->queue));
        store->totals.dropped++;
    }
    touches_free(&store->touches);
    tree_free(&store->evicted);
    pthread_mutex_unlock(&store->lock);
    state_lose_for_all(store);
}

static void make_sure_of_file(Store *store)
{
    if (!store->database || store->file_is_gone || state_file_is_gone(store)) {
        storage_open(store, NULL);
    } else if (store->deny_list.read_error &&
               deny_list_open(&store->deny_list, &store->folder, false)) {
        state_lose_for_all(store);
    }
    if (store->unchecked) {
        storage_check(store);
    }
    if (store->died_writing && !store->open_error) {
        store->died_writing = false;
        if (error_is_damage(storage_rebuild(store, &(Array){0}))) {
            storage_set_aside(store);
        }
        folder_remove(&store->folder, WRITING_MARK);
    }
    if (store->too_large) {
        store->too_large = false; /* a copy that fails is not tried with each write */
        writer_attempt(store, step_shrink, NULL);
    }
}

int writer_catch_up(Store *store)
{
    pthread_mutex_lock(&store->lock);
    store->write_due = UINT64_MAX;
    bool has_touches = touches_count(&store->touches) > 0;
    pthread_mutex_unlock(&store->lock);
    make_sure_of_file(store);
    PutsToWrite puts = {.count = pack_queue(store)};
    int error = has_touches ? writer_attempt(store, step_save_touches, NULL) : store->open_error;
    while (!error && puts.count > 0) {
        error = writer_attempt(store, step_write_puts, &puts);
    }
    if (error) {
        give_up(store, puts.count);
    }
    return error;
}

/* The results of a running game take turns with the steps of a migration. */
static int catch_up_and_migrate(Store *store)
{
    int error = writer_catch_up(store);
    return error || !store->old_file ? error : writer_attempt(store, step_migrate, NULL);
}

int writer_settle(Store *store)
{
    int error;
    do {
        error = catch_up_and_migrate(store);
    } while (!error && store->old_file);
    return error;
}

/* ---- The turn ---- */

void writer_take_turn(Store *store)
{
    pthread_mutex_lock(&store->lock);
    store->turn_wanted++;
    while (store->turn_taken) {
        pthread_cond_wait(&store->turn_free, &store->lock);
    }
    store->turn_wanted--;
    store->turn_taken = true;
    pthread_mutex_unlock(&store->lock);
}

void writer_end_turn(Store *store)
{
    pthread_mutex_lock(&store->lock);
    store->turn_taken = false;
    store->trim_due = state_milliseconds() + TRIM_DELAY_MS;
    pthread_cond_signal(store->turn_wanted > 0 ? &store->turn_free : &store->work);
    pthread_mutex_unlock(&store->lock);
}

bool store_flush(Store *store)
{
    writer_take_turn(store);
    int error = writer_settle(store);
    writer_end_turn(store);
    return !error;
}

/* ---- The thread ---- */

typedef void Task(Store *store);

static void write_what_is_due(Store *store)
{
    if (!catch_up_and_migrate(store) && store->old_file) {
        pthread_mutex_lock(&store->lock);
        state_schedule(store, 0);
        pthread_mutex_unlock(&store->lock);
    }
}

/* Packed puts take little memory, so that more of them can share a commit. */
static void pack_ahead(Store *store)
{
    pack_queue(store);
    pthread_mutex_lock(&store->lock);
    if (store->queue.size - store->queue.unpacked_size >= state_batch_size(store)) {
        state_schedule(store, 0);
    }
    pthread_mutex_unlock(&store->lock);
}

/* A burst of puts leaves the heap large, and an idle daemon should be small. */
static void trim(Store *store)
{
    packer_free(&store->packer);
    put_memory_trim(&store->packed_puts);
    malloc_trim(0);
}

/* With the lock held. NULL once the store is closing. */
static Task *wait_for_task(Store *store)
{
    while (!store->closing) {
        uint64_t now = state_milliseconds();
        uint64_t due = MIN(store->write_due, store->trim_due);
        if (store->turn_taken || store->turn_wanted > 0) {
            due = UINT64_MAX;
        } else if (store->write_due <= now) {
            return write_what_is_due;
        } else if (store->queue.unpacked_size >= QUEUE_ENOUGH_TO_PACK) {
            return pack_ahead;
        } else if (store->trim_due <= now) {
            return trim;
        }
        if (due == UINT64_MAX) {
            pthread_cond_wait(&store->work, &store->lock);
        } else {
            struct timespec time = {(time_t)(due / 1000), (long)(due % 1000) * 1000000};
            pthread_cond_clockwait(&store->work, &store->lock, CLOCK_MONOTONIC, &time);
        }
    }
    return NULL;
}

static void *run_writer(void *context)
{
    Store *store = context;
    /* On Linux both are the thread's own. A sandbox may forbid them. */
    sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
    (void)!nice(NICENESS);

    pthread_mutex_lock(&store->lock);
    for (Task *task; (task = wait_for_task(store));) {
        store->turn_taken = true;
        pthread_mutex_unlock(&store->lock);
        task(store);
        writer_end_turn(store);
        pthread_mutex_lock(&store->lock);
        store->trim_due = task == trim ? UINT64_MAX : store->trim_due;
    }
    pthread_mutex_unlock(&store->lock);
    return NULL;
}

int writer_start(Store *store)
{
    bool has_work = store->unchecked || store->died_writing || store->too_large || store->old_file;
    store->write_due = has_work ? 0 : UINT64_MAX;
    store->trim_due = UINT64_MAX;

    /* Signals are the loop's business. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&store->writer, NULL, run_writer, store);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

void writer_stop(Store *store)
{
    pthread_mutex_lock(&store->lock);
    store->closing = true;
    pthread_cond_signal(&store->work);
    pthread_mutex_unlock(&store->lock);
    pthread_join(store->writer, NULL);
    /* A folder that has been deleted is made again only for something to put in it. */
    if (store->queue.count > 0 || (store->database && !state_file_is_gone(store))) {
        writer_catch_up(store);
    }
}
