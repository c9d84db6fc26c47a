/* The daemon's handle on one worker process. */
#ifndef SPVCACHE_DAEMON_PROCESS_H
#define SPVCACHE_DAEMON_PROCESS_H

#include "daemon/channel.h"
#include "daemon/jobs/job.h"
#include "daemon/jobs/module_cache.h"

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
    /* The process is free for another job already. `result` is good until this returns. */
    void (*on_result)(void *pool, Process *process, Job *job, const ProtocolResult *result);
    /* Must call process_retire. With no job in hand, the process died or has long been unused. */
    void (*on_end)(void *pool, Process *process, ProcessEnd end);
} ProcessConfig;

struct Process {
    TAILQ_ENTRY(Process) in_pool;
    const ProcessConfig *config;
    uint32_t owner; /* it never sees another user's modules */
    Job *job;
    ModuleCache modules;
    unsigned slot; /* of the module of its job, or of its last */
    unsigned answers;
    int filter_error; /* as of its last answer: why it runs without a system call filter, or 0 */
    bool unreachable; /* the job could not be written to it */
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
/* `module` is NULL if the process holds it. */
void process_run(Process *process, Job *job, const StoreBytes *module);
/* Kills the process and, later, frees it. No callback follows. */
void process_retire(Process *process);

#endif
