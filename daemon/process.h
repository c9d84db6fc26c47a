/* The daemon's handle on one worker process. */
#ifndef SPVCACHE_DAEMON_PROCESS_H
#define SPVCACHE_DAEMON_PROCESS_H

#include "daemon/channel.h"
#include "daemon/job.h"
#include "daemon/shelf.h"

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
typedef struct ProcessKind {
    uv_loop_t *loop;
    ProtocolPriority priority;
    uint64_t job_timeout_ms;
    /* The process is free for another job already. `result` is good until this returns. */
    void (*on_result)(Process *process, Job *job, const ProtocolResult *result);
    /* Must call process_retire. With no job in hand, the process died or has long been unused. */
    void (*on_end)(Process *process, ProcessEnd end);
} ProcessKind;

struct Process {
    TAILQ_ENTRY(Process) in_pool;
    const ProcessKind *kind;
    uint32_t owner; /* it never sees another user's modules */
    Job *job;
    Shelf shelf;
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
Process *process_start(const ProcessKind *kind, uint32_t owner);
/* False, with nothing done, if the job needs its module from the store and that has lost it. */
bool process_run(Process *process, Job *job, Store *store);
/* Kills the process and, later, frees it. No callback follows. */
void process_retire(Process *process);

#endif
