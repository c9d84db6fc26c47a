/* Turns misses into jobs, runs them in the pool of their priority, and stores their results. */
#ifndef SPVCACHE_DAEMON_SCHEDULER_H
#define SPVCACHE_DAEMON_SCHEDULER_H

#include "daemon/config.h"
#include "daemon/jobs/pool.h"
#include "daemon/jobs/throttle.h"

typedef struct Scheduler {
    Store *store;
    void (*on_progress)(void *owner); /* a job has ended, or background work may go on */
    void *owner;
    JobTable jobs;
    Pool pools[PROTOCOL_PRIORITY_COUNT];
    Throttle throttle;
    uv_timer_t disk_timer; /* runs while background work waits for the disk */
} Scheduler;

typedef enum Admission {
    ADMISSION_NEW,
    ADMISSION_SHARED, /* an equal request has a job already */
    ADMISSION_NO_ROOM,
    ADMISSION_NO_MEMORY,
} Admission;

void scheduler_init(Scheduler *scheduler, uv_loop_t *loop, const Config *config, Store *store,
                    void (*on_progress)(void *owner), void *owner);
/* From now on background work makes way for nobody. */
void scheduler_stop_throttling(Scheduler *scheduler);
/* Ends the workers, and drops the jobs that are left without telling their waiters. */
void scheduler_close(Scheduler *scheduler);
void scheduler_trim(Scheduler *scheduler);

bool scheduler_has_room(const Scheduler *scheduler, ProtocolPriority priority, const Lane *lane);
/* Finds or queues the request's job. Add any waiter to that, then call scheduler_dispatch. */
Admission scheduler_admit(Scheduler *scheduler, const JobRequest *request, Job **job);
/* Starts the jobs that can start. Some may be done, and gone, when this returns. */
void scheduler_dispatch(Scheduler *scheduler, ProtocolPriority priority);

/* For other programs or for the disk. If so, on_progress follows. */
bool scheduler_background_must_wait(Scheduler *scheduler);

#endif
