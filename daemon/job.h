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
    Lane *lane;
    /* Asked for by ticket, it has the module's size but leaves its bytes in the store. The request
     * and the application follow the struct. */
    StoreKey key;
    void *module_block; /* apart, so that the store can take it over */
    StoreBytes application;
    size_t footprint;
    uint64_t *counters; /* of the application that started it */
    WaiterList waiters;
    ProtocolPriority priority; /* which pool has it */
    StoreUse use;
    bool running;
    bool expects_variants; /* so its worker should keep the module */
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

/* A job with this owner, request and module, or NULL. A key that has the module's bytes finds only
 * a job that has them too, since a ticket can lapse before its job runs. */
Job *job_find(JobTable *table, const StoreKey *key);

#endif
