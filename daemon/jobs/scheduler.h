/* Turns misses into jobs, and runs them in the pool of their priority. */
#ifndef SPVCACHE_DAEMON_SCHEDULER_H
#define SPVCACHE_DAEMON_SCHEDULER_H

#include "daemon/jobs/pool.h"

typedef struct Scheduler {
    JobTable jobs;
    Pool pools[PROTOCOL_PRIORITY_COUNT];
    Throttle throttle;
} Scheduler;

typedef enum Admission {
    ADMISSION_NEW,
    ADMISSION_SHARED, /* an equal request has a job already */
    ADMISSION_NO_ROOM,
    ADMISSION_NO_MEMORY,
} Admission;

/* `on_progress` is called when a job has ended, or background work may go on. */
void scheduler_init(Scheduler *scheduler, uv_loop_t *loop, const Config *config, Store *store,
                    void (*on_progress)(void *owner), void *owner);

bool scheduler_has_room(const Scheduler *scheduler, ProtocolPriority priority, const Lane *lane);
/* Finds or queues the request's job. Add any waiter to that, then call scheduler_dispatch. */
Admission scheduler_admit(Scheduler *scheduler, const JobRequest *request, Job **job);
/*
 * Starts the jobs that can start, and returns true if some are done and gone already. For warm-up,
 * call it only before the loop sleeps, so that the jobs of all that was read can share batches.
 */
bool scheduler_dispatch(Scheduler *scheduler, ProtocolPriority priority);

#endif
