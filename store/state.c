#include "store/state.h"

#include <sys/param.h>
#include <sys/stat.h>
#include <time.h>

enum {
    SMALLEST_BATCH = 2 << 20,
    USUAL_BATCH = 16 << 20,
    LARGEST_COMMIT = 256 << 20,
    BATCH_PER_INDEX = 4,
    COMMITS_PER_CAP = 32,
    FIXED_RESERVE = 128 << 10, /* for old copies of the tables' upper pages, and LMDB's own lists */
};

static uint64_t nanoseconds(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

uint64_t state_tick(Store *store)
{
    uint64_t now = nanoseconds(CLOCK_REALTIME);
    uint64_t last = store->clock;
    while (!atomic_compare_exchange_weak(&store->clock, &last, MAX(now, last + 1))) {
    }
    return MAX(now, last + 1);
}

uint64_t state_milliseconds(void)
{
    return nanoseconds(CLOCK_MONOTONIC) / 1000000;
}

/*
 * Keys are random, so a batch copies most of the index. Batches grow with it, which keeps the bytes
 * written in proportion to those stored. They start small, so that the disk is busy from early on.
 */
uint64_t state_batch_size(const Store *store)
{
    uint64_t wanted = MAX(SMALLEST_BATCH, BATCH_PER_INDEX * store->index_size);
    return MIN(wanted, state_commit_size(store) / 2);
}

uint64_t state_commit_size(const Store *store)
{
    uint64_t wanted = 2 * (USUAL_BATCH + store->index_size);
    return MIN(store->max_size / COMMITS_PER_CAP, MIN(wanted, LARGEST_COMMIT));
}

/* The pages that a commit frees can be used again two commits later. */
uint64_t state_room(const Store *store)
{
    return store->max_size - 2 * state_commit_size(store) - FIXED_RESERVE;
}

uint64_t state_file_limit(const Store *store)
{
    return store->max_size + store->max_size / 10;
}

void state_schedule(Store *store, uint64_t milliseconds)
{
    uint64_t due = state_milliseconds() + milliseconds;
    if (due < store->write_due) {
        store->write_due = due;
        pthread_cond_signal(&store->work);
    }
}

uint32_t state_owner_in_file(const Store *store, uint32_t user)
{
    return store->folder.is_shared ? 0 : user;
}

bool state_file_is_gone(const Store *store)
{
    struct stat status;
    return (fstat(store->database->file, &status) == 0 && status.st_nlink == 0) ||
           folder_is_gone(&store->folder, store->config.directory);
}

static void merge(Loss *into, const Loss *loss)
{
    into->lost_until = MAX(into->lost_until, loss->lost_until);
    into->full_until = MAX(into->full_until, loss->full_until);
}

void state_add_loss(Store *store, Loss loss)
{
    Loss *own = tree_add(&store->losses, &loss.owner, sizeof loss.owner, sizeof loss);
    merge(own ? own : &store->loss_of_all, &loss);
}

void state_lose_for_all(Store *store)
{
    pthread_mutex_lock(&store->lock);
    store->loss_of_all.lost_until = state_tick(store);
    pthread_mutex_unlock(&store->lock);
}

Loss state_loss_of(const Store *store, OwnerKey owner)
{
    Loss total = store->loss_of_all;
    const Loss *own = tree_find(&store->losses, &owner, sizeof owner);
    if (own) {
        merge(&total, own);
    }
    return total;
}

void state_drop_put(Store *store, OwnerKey owner, StoreUse use, bool for_lack_of_room)
{
    store->totals.dropped++;
    if (use != STORE_USE_REDO) { /* no warm-up has been told of such a put */
        uint64_t now = state_tick(store);
        state_add_loss(store, (Loss){owner, now, for_lack_of_room && use < now ? use : 0});
    }
}
