/* A miss on its way to a result, and the table through which equal requests share one. */
#ifndef SPVCACHE_DAEMON_JOB_H
#define SPVCACHE_DAEMON_JOB_H

#include "daemon/connection.h"
#include "store/store.h"

#include <sys/queue.h>

enum { JOB_BUCKETS = 1024 };

typedef struct Job {
    LIST_ENTRY(Job) in_table;
    TAILQ_ENTRY(Job) in_queue;
    StoreKey key; /* always has the module; the request and the application follow the struct */
    void *module_block; /* apart, so that the store can take it over */
    StoreBytes application;
    size_t footprint;
    User *user;
    WaiterList waiters;
    ProtocolPriority priority; /* which pool has it */
    StoreUse use;
    bool running;
    unsigned lost_workers;
    unsigned crashes; /* the losses that look like this module's fault */
} Job;

typedef struct JobTable {
    LIST_HEAD(, Job) buckets[JOB_BUCKETS];
    size_t count;
    Job *borrower; /* the job whose module is still its creator's, if any */
} JobTable;

/* Copies the key and the name, but borrows the module until job_end_loan. NULL without memory. */
Job *job_create(JobTable *table, const StoreKey *key, ProtocolBytes application);
/* Copies the module of the job last created, unless that job is gone already. */
void job_end_loan(JobTable *table);
void job_destroy(JobTable *table, Job *job);

/* The newest job with this owner, request and module, byte for byte; or NULL. */
Job *job_find(JobTable *table, const StoreKey *key);

#endif
