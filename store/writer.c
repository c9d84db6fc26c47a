/* The writer thread: when it writes, and when it gives way. */
#include "store/courtesy.h"
#include "store/guard.h"
#include "store/round.h"

#include <malloc.h>
#include <signal.h>
#include <time.h>

enum {
    PUT_DELAY_MS = 50, /* for more puts to share the commit */
    TOUCH_DELAY_MS = 5000,
    TRIM_DELAY_MS = 500,
    REOPEN_DELAY_MS = 1000,
    AUDIENCE_MS = 2000, /* after an application's hit, more are likely for this long */
};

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

static bool has_audience(Store *store)
{
    return (database_tick(&store->database) - store->last_application_hit) / 1000000 < AUDIENCE_MS;
}

static void run_round(Round *round)
{
    Store *store = round->store;
    bool has_future = !store->closing || round->put_count > 0;
    bool gives_way = has_audience(store);
    store->file_wanted = false;
    pthread_mutex_unlock(&store->lock);
    if (has_future) {
        round_catch_up(store);
    }
    if (gives_way) {
        courtesy_begin(&store->awaited);
    }
    bool written = round_write(round);
    courtesy_end();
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
        round_run_command(round, written);
        pthread_mutex_lock(&store->lock);
        STAILQ_REMOVE_HEAD(&store->commands, queue);
        store->awaited = store->closing || !STAILQ_EMPTY(&store->commands);
        command->done = true;
        pthread_cond_broadcast(&store->progress);
    }
}

static void *run_writer(void *context)
{
    Store *store = context;
    courtesy_start_thread();
    guard_start_thread();
    guard_set(GUARD_INSIDE);
    round_settle_file(store);

    Deadlines due = {0};
    pthread_mutex_lock(&store->lock);
    for (bool last = false; !last;) {
        Round round = wait_for_round(store, &due);
        last = store->closing && !round.command;
        run_round(&round);
    }
    pthread_mutex_unlock(&store->lock);
    guard_end_thread();
    courtesy_end_thread();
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
