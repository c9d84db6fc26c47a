/* Optimizing again, in the background, what another version of the optimizer left in the cache. */
#ifndef SPVCACHE_DAEMON_REDO_H
#define SPVCACHE_DAEMON_REDO_H

#include "daemon/pool.h"
#include "store/outdated.h"

typedef struct Redo {
    bool active;
    bool searching; /* `search` is another thread's meanwhile */
    uv_work_t work;
    StoreSearch search;
    size_t next; /* among those found */
    Job *job;    /* one at a time, so that a warm-up waits behind no more than that */
    Share share; /* of the warm-up queue, as if it were a user */
    unsigned unlucky_jobs;
    uint64_t counters[COUNTER_COUNT]; /* its jobs count for no application */
} Redo;

/* Starts the next job or search, if it is time for one. Call it before the loop sleeps. */
void redo_advance(Server *server);

/* For every job that ends. `kept` says whether its result went to the store. */
void redo_note_end(Server *server, const Job *job, JobEnd end, bool kept);

/* Whether it has a job that no client has asked for. No exit waits for that one. */
bool redo_has_own_job(const Redo *redo);

/* Drops that job. The pools must be closed, and no search under way. */
void redo_close(Server *server);

#endif
