/* The daemon's handle on one worker process. */
#ifndef SPVCACHE_DAEMON_PROCESS_H
#define SPVCACHE_DAEMON_PROCESS_H

#include "daemon/channel.h"
#include "daemon/jobs/job.h"
#include "daemon/jobs/module_cache.h"

/* A batch takes about a millisecond, which is far more than waking a worker does. */
enum { BATCH_MOST_JOBS = 64, BATCH_MOST_BYTES = 192 << 10 };

typedef struct Process Process;

typedef enum ProcessEnd {
    PROCESS_WAS_DEAD,  /* it had died at rest, before the job reached it */
    PROCESS_LOST,      /* killed from outside, or it made no sense */
    PROCESS_CRASHED,   /* or made a system call that the sandbox forbids */
    PROCESS_EXHAUSTED, /* the job ran out of memory */
    PROCESS_OVERRAN,   /* the job used up its processor time */
    PROCESS_STUCK,     /* no answer in time by the clock, which need not be the job's fault */
} ProcessEnd;

/* What the processes of one pool have in common. */
typedef struct ProcessConfig {
    uv_loop_t *loop;
    ProtocolPriority priority;
    uint64_t job_timeout_ms;
    void *pool;
    /* The job has left the batch already. `result` is good until this returns. */
    void (*on_result)(void *pool, Process *process, Job *job, const ProtocolResult *result);
    /* Must call process_retire. With an empty batch, the process died or has long been unused. */
    void (*on_end)(void *pool, Process *process, ProcessEnd end);
} ProcessConfig;

struct Process {
    TAILQ_ENTRY(Process) in_pool;
    const ProcessConfig *config;
    uint32_t owner;           /* it never sees another user's modules */
    STAILQ_HEAD(, Job) batch; /* the jobs that it has yet to answer, in order */
    unsigned job_count;
    size_t batch_bytes; /* of their modules */
    ModuleCache modules;
    unsigned slot; /* of the module of its job, or of its last */
    unsigned answers;
    int filter_error; /* as of its last answer: why it runs without a system call filter, or 0 */
    bool unreachable; /* the batch could not be written to it */
    bool retired;
    int open_handles;
    Channel channel;
    uv_process_t child;
    uv_timer_t timer;
};

/* NULL, with the cause in the log, on failure. */
Process *process_start(const ProcessConfig *config, uint32_t owner);
/* Whether it has the module of that ticket read and checked already. */
bool process_holds_module(const Process *process, StoreTicket ticket);
/* Whether the job may go into the batch that is being made, behind those that are there. */
bool process_has_room(const Process *process, const Job *job);
/* Adds a job to the batch. `module` is NULL if the process holds it. */
void process_add(Process *process, Job *job, const StoreBytes *module);
/* Sends the batch. No job may be added until all of it has been answered. */
void process_run(Process *process);
/* The first job of the batch, which it leaves, or NULL. */
Job *process_take_job(Process *process);
/* Kills the process and, later, frees it. No callback follows. */
void process_retire(Process *process);

#endif
