/* A miss on its way to a result, and the table through which equal requests share one. */
#ifndef SPVCACHE_DAEMON_JOB_H
#define SPVCACHE_DAEMON_JOB_H

#include "daemon/jobs/queue.h"
#include "protocol/counts.h"
#include "store/store.h"

enum { JOB_BUCKETS = 1024 };

typedef struct Job Job;

/* How a job ended, and whether that would hold for the same request another time. */
typedef enum JobEnd {
    JOB_ANSWERED,
    JOB_MODULE_FAULT,  /* the module crashes or overruns the optimizer */
    JOB_SYSTEM_FAULT,  /* no worker stayed alive for it */
    JOB_TICKET_LAPSED, /* before a worker had the module */
} JobEnd;

/* Somebody who wants a job's result, which has a ticket if it was stored. The callback may free the
 * waiter. */
typedef struct Waiter {
    void (*on_done)(void *data, const Job *job, JobEnd end, const ProtocolResult *result);
    void *data;
    SLIST_ENTRY(Waiter) next;
} Waiter;

typedef struct JobRequest {
    StoreKey key; /* by ticket, it has the module's size and hash too */
    ProtocolBytes application;
    StoreUse use;
    ProtocolPriority priority;
    Lane *lane;     /* in the queue of that priority */
    Counts *counts; /* of the application */
    bool crashed_before;
    bool expects_variants; /* so its worker should keep the module */
} JobRequest;

/* The bytes of `key` and `application` follow the struct. */
struct Job {
    QueueItem item; /* first, so that an item leads to its job */
    LIST_ENTRY(Job) in_table;
    STAILQ_ENTRY(Job) in_batch;
    StoreKey key; /* asked for by ticket, it leaves the module's bytes in the store */
    StoreBytes application;
    StoreUse use;
    ProtocolPriority priority; /* which pool has it */
    uint64_t *counters;        /* of the application that started it */
    SLIST_HEAD(, Waiter) waiters;
    bool running;
    bool runs_alone; /* a worker has ended over it, and it may be the cause */
    bool expects_variants;
    unsigned lost_workers;
    unsigned crashes; /* the losses that look like this module's fault */
};

typedef struct JobTable {
    Store *store;
    void (*on_progress)(void *owner); /* after each job */
    void *owner;
    LIST_HEAD(, Job) buckets[JOB_BUCKETS];
    size_t count;
} JobTable;

/* Copies the request's bytes. NULL without memory. */
Job *job_create(JobTable *table, const JobRequest *request);
void job_add_waiter(Job *job, Waiter *waiter);
/* Stores a first crash, so that it still counts if this job never ends. */
void job_note_crash(JobTable *table, const Job *job);
/* Stores the result, tells the waiters and frees the job. Returns the module's ticket, if any. */
StoreTicket job_finish(JobTable *table, Job *job, JobEnd end, ProtocolResult result);

/* A job with this owner, request and module, or NULL. A key that has the module's bytes finds only
 * a job that has them too, since a ticket can lapse before its job runs. */
Job *job_find(JobTable *table, const StoreKey *key);

#endif
