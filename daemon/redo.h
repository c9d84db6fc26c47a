/* Optimizing again, in the background, what another version of the optimizer left in the cache. */
#ifndef SPVCACHE_DAEMON_REDO_H
#define SPVCACHE_DAEMON_REDO_H

#include "daemon/jobs/scheduler.h"
#include "daemon/offload.h"
#include "daemon/user.h"
#include "store/outdated.h"

typedef struct RedoJob {
    Waiter waiter;
    struct Redo *redo;
    const Job *job; /* NULL once it is done */
} RedoJob;

typedef struct Redo {
    Scheduler *scheduler;
    Offload *offload;
    User **users;
    bool active;
    bool searching; /* `search` is another thread's meanwhile */
    Task search_task;
    StoreSearch search;
    size_t next; /* among those found */
    /* One batch at a time, so that a warm-up waits behind no more than that. */
    RedoJob batch[BATCH_MOST_JOBS];
    size_t job_count; /* of those, the ones that are not done */
    Share share;      /* of the warm-up queue, as if it were a user */
    Lane *lane;
    unsigned system_faults;
    Counts counts; /* its jobs count for no application */
} Redo;

void redo_init(Redo *redo, Scheduler *scheduler, Offload *offload, User **users);

/* Queues the next batch or search, if it is time. Call it before warm-up is dispatched. */
void redo_advance(Redo *redo);

/* Those that no client has asked for. No exit waits for them. */
size_t redo_count_own_jobs(const Redo *redo);

#endif
