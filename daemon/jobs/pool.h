/* A queue of jobs and the workers that take them, started as the queue needs them. */
#ifndef SPVCACHE_DAEMON_POOL_H
#define SPVCACHE_DAEMON_POOL_H

#include "daemon/jobs/process.h"

typedef struct PoolConfig {
    uv_loop_t *loop;
    ProtocolPriority priority;
    unsigned max_workers;
    uint64_t job_timeout_ms;
    void *owner;
    /* If not NULL: whether a job may start beside that many running ones, */
    bool (*may_start)(void *owner, unsigned running);
    void (*on_start)(void *owner, pid_t worker); /* and who then runs it */
    /* For a job that has only a ticket. False if that has lapsed. */
    bool (*load_module)(void *owner, const Job *job, StoreBytes *module);
    /* The job's module has crashed a worker, and gets another try. */
    void (*on_crash)(void *owner, const Job *job);
    /* Takes the job back, with what to tell its clients. Returns the module's ticket, if any. */
    StoreTicket (*on_done)(void *owner, Job *job, JobEnd end, const ProtocolResult *result);
} PoolConfig;

typedef struct Pool {
    PoolConfig config;
    ProcessConfig process_config;
    Queue queue;
    TAILQ_HEAD(, Process) processes;
    unsigned process_count;
    uint64_t unconfined; /* workers so far that ran without a system call filter */
} Pool;

void pool_init(Pool *pool, const PoolConfig *config);
/* Ends the workers. A job that is left stays the caller's to withdraw and destroy. */
void pool_close(Pool *pool);
/* Frees the buffers that are not in use. */
void pool_trim(Pool *pool);

/* Only queues it. */
void pool_add(Pool *pool, Lane *lane, Job *job);
/* Starts the jobs that can start. Some may be done, and gone, when this returns. */
void pool_dispatch(Pool *pool);
/* Takes back a job that is not running, or any once the pool is closed. */
void pool_withdraw(Pool *pool, Job *job);

#endif
