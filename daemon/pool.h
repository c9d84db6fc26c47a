/* A queue of jobs and the workers that take them, started as the queue needs them. */
#ifndef SPVCACHE_DAEMON_POOL_H
#define SPVCACHE_DAEMON_POOL_H

#include "daemon/process.h"

/* How a job ended, and whether that would hold for the same request another time. */
typedef enum JobEnd {
    JOB_ANSWERED,
    JOB_CONDEMNED, /* the module crashes or overruns the optimizer */
    JOB_UNLUCKY,
    JOB_LAPSED, /* its ticket did, before a worker had the module */
} JobEnd;

/* Takes the job back, with what to tell its clients. Returns the module's ticket, or 0. */
typedef StoreTicket JobCallback(Server *server, Job *job, JobEnd end, const ProtocolResult *result);

/* The job's module has crashed a worker, but is not condemned yet. */
typedef void CrashCallback(Server *server, const Job *job);

typedef struct Pool {
    ProcessKind kind; /* first, so that a process leads to its pool */
    Server *server;
    JobCallback *on_done;
    CrashCallback *on_crash;
    Queue queue;
    TAILQ_HEAD(, Process) processes;
    unsigned process_count;
    uint64_t unconfined; /* workers so far that ran without a system call filter */
    uv_timer_t backlog_timer;
} Pool;

void pool_init(Pool *pool, Server *server, ProtocolPriority priority, JobCallback *on_done,
               CrashCallback *on_crash);
/* Ends the workers. A job that is left stays the caller's to destroy. */
void pool_close(Pool *pool);
/* Frees the buffers that are not in use. */
void pool_trim(Pool *pool);

/* For the disk or the throttle, as only warm-up does. If so, pool_resume follows. */
bool pool_must_wait(Pool *pool);
/* Starts the jobs that can start, and wakes the stalled connections. */
void pool_resume(Pool *pool);
/* The job may be done, and gone, when this returns. */
void pool_submit(Pool *pool, Lane *lane, Job *job);
/* Takes back a job that is not running. */
void pool_withdraw(Pool *pool, Job *job);

#endif
