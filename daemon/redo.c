/* Feeds outdated entries to the warm-up pool. */
#include "daemon/redo.h"

/* After so many, the trouble is the machine's, and the rest waits for the next start. */
enum { MAX_SYSTEM_FAULTS = 8 };

static void search(void *data)
{
    Redo *redo = data;
    store_search_outdated(redo->scheduler->jobs.store, &redo->search);
}

static void on_searched(void *data)
{
    Redo *redo = data;
    redo->searching = false;
    redo->next = 0;
    redo->active = !redo->search.ended;
}

static void note_system_fault(Redo *redo)
{
    redo->search.incomplete = true;
    redo->active = ++redo->system_faults < MAX_SYSTEM_FAULTS;
}

static void on_job_done(void *data, const Job *job, JobEnd end, const ProtocolResult *result)
{
    RedoJob *done = data;
    Redo *redo = done->redo;
    done->job = NULL;
    redo->job_count--;
    User *user = store_has_ticket(result->ticket) ? user_find(redo->users, job->key.owner) : NULL;
    if (user) {
        user->redone++;
    }
    if (end == JOB_SYSTEM_FAULT) {
        note_system_fault(redo);
    }
}

static void submit(Redo *redo, const StoreOutdated *entry)
{
    /* Since it was found, it may have been asked for, denied, evicted or cleared. */
    StoreHit hit;
    if (store_find(redo->scheduler->jobs.store, &entry->key, STORE_USE_WARM_UP, &hit) !=
        STORE_MISS) {
        return;
    }
    JobRequest request = {.key = entry->key,
                          .application = {entry->application, entry->application_size},
                          .use = STORE_USE_REDO,
                          .priority = PROTOCOL_WARM_UP,
                          .lane = redo->lane,
                          .counts = &redo->counts};
    Job *job;
    scheduler_admit(redo->scheduler, &request, &job);
    if (!job) {
        note_system_fault(redo);
        return;
    }
    RedoJob *added = &redo->batch[redo->job_count++];
    *added = (RedoJob){{.on_done = on_job_done, .data = added}, redo, job};
    job_add_waiter(job, &added->waiter);
}

static void submit_batch(Redo *redo)
{
    size_t bytes = 0;
    while (redo->active && redo->next < redo->search.count && redo->job_count < BATCH_MOST_JOBS) {
        const StoreOutdated *entry = &redo->search.found[redo->next];
        bytes += entry->key.module.size;
        if (redo->job_count > 0 && bytes > BATCH_MOST_BYTES) {
            return;
        }
        submit(redo, entry);
        redo->next++;
    }
}

void redo_init(Redo *redo, Scheduler *scheduler, Offload *offload, User **users)
{
    *redo = (Redo){
        .scheduler = scheduler,
        .offload = offload,
        .users = users,
        .search_task = {.work = search, .finish = on_searched, .data = redo},
    };
    redo->lane = lane_create(&redo->share);
    redo->active = redo->lane && store_may_be_outdated(scheduler->jobs.store);
}

void redo_advance(Redo *redo)
{
    while (redo->active && redo->job_count == 0 && !redo->searching) {
        if (redo->next < redo->search.count) {
            submit_batch(redo);
        } else {
            redo->searching = true;
            offload_start(redo->offload, &redo->search_task);
        }
    }
}

size_t redo_count_own_jobs(const Redo *redo)
{
    size_t count = 0;
    for (size_t i = 0; redo->job_count > 0 && i < BATCH_MOST_JOBS; i++) {
        count += redo->batch[i].job && redo->batch[i].job->use == STORE_USE_REDO;
    }
    return count;
}
