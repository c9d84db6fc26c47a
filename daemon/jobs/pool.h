/* A queue of jobs and the workers that take them, started as the queue needs them. */
#ifndef SPVCACHE_DAEMON_POOL_H
#define SPVCACHE_DAEMON_POOL_H

#include "daemon/config.h"
#include "daemon/jobs/process.h"
#include "daemon/jobs/throttle.h"

typedef struct Pool {
    ProcessConfig config;
    unsigned max_workers;
    JobTable *jobs;
    Throttle *throttle;
    Queue queue;
    TAILQ_HEAD(, Process) processes;
    unsigned process_count;
    uint64_t unconfined; /* workers so far that ran without a system call filter */
} Pool;

/* Only the pool for warm-up has a throttle; the other gets NULL. */
void pool_init(Pool *pool, uv_loop_t *loop, const Config *config, JobTable *jobs,
               Throttle *throttle);
/* Ends the workers. The jobs that are left never finish. */
void pool_close(Pool *pool);
/* Frees the buffers that are not in use. */
void pool_trim(Pool *pool);

/* Only queues it. */
void pool_add(Pool *pool, Lane *lane, Job *job);
/* Starts the jobs that can start. Some may be done, and gone, when this returns. */
void pool_dispatch(Pool *pool);
/* Takes back a job that is not running. */
void pool_withdraw(Pool *pool, Job *job);

#endif
