/* Optimizing again, in the background, what another version of the optimizer left in the cache. */
#ifndef SPVCACHE_DAEMON_REDO_H
#define SPVCACHE_DAEMON_REDO_H

#include "daemon/jobs/scheduler.h"
#include "daemon/offload.h"
#include "daemon/user.h"
#include "store/outdated.h"

typedef struct Redo {
    Scheduler *scheduler;
    Offload *offload;
    User **users;
    bool active;
    bool searching; /* `search` is another thread's meanwhile */
    Task search_task;
    StoreSearch search;
    size_t next;    /* among those found */
    const Job *job; /* one at a time, so that a warm-up waits behind no more than that */
    Waiter waiter;
    Share share; /* of the warm-up queue, as if it were a user */
    Lane *lane;
    unsigned system_faults;
    Counts counts; /* its jobs count for no application */
} Redo;

void redo_init(Redo *redo, Scheduler *scheduler, Offload *offload, User **users);

/* Starts the next job or search, if it is time for one. Call it before the loop sleeps. */
void redo_advance(Redo *redo);

/* Whether it has a job that no client has asked for. No exit waits for that one. */
bool redo_has_own_job(const Redo *redo);

#endif
