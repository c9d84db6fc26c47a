/* The owner of the job table, both pools and the throttle. */
#include "daemon/jobs/scheduler.h"

bool scheduler_has_room(const Scheduler *scheduler, ProtocolPriority priority, const Lane *lane)
{
    return queue_has_room(&scheduler->pools[priority].queue, lane);
}

/* False if the request needs a job of its own: an application never waits on a warm-up worker. */
static bool share_job(Scheduler *scheduler, const JobRequest *request, Job *job)
{
    job->use = request->use < job->use ? request->use : job->use;
    if (request->priority >= job->priority) {
        return true;
    }
    if (job->running || !scheduler_has_room(scheduler, request->priority, request->lane)) {
        return false;
    }
    pool_withdraw(&scheduler->pools[job->priority], job);
    pool_add(&scheduler->pools[request->priority], request->lane, job);
    return true;
}

Admission scheduler_admit(Scheduler *scheduler, const JobRequest *request, Job **job)
{
    *job = job_find(&scheduler->jobs, &request->key);
    if (*job && share_job(scheduler, request, *job)) {
        return ADMISSION_SHARED;
    }
    *job = NULL;
    if (!scheduler_has_room(scheduler, request->priority, request->lane)) {
        return ADMISSION_NO_ROOM;
    }
    *job = job_create(&scheduler->jobs, request);
    if (!*job) {
        return ADMISSION_NO_MEMORY;
    }
    pool_add(&scheduler->pools[request->priority], request->lane, *job);
    return ADMISSION_NEW;
}

bool scheduler_dispatch(Scheduler *scheduler, ProtocolPriority priority)
{
    size_t before = scheduler->jobs.count;
    pool_dispatch(&scheduler->pools[priority]);
    return scheduler->jobs.count < before;
}

static void resume_background(void *owner)
{
    Scheduler *scheduler = owner;
    scheduler->jobs.on_progress(scheduler->jobs.owner);
}

void scheduler_init(Scheduler *scheduler, uv_loop_t *loop, const Config *config, Store *store,
                    void (*on_progress)(void *owner), void *owner)
{
    JobTable *jobs = &scheduler->jobs;
    Throttle *throttle = &scheduler->throttle;
    *jobs = (JobTable){.store = store, .on_progress = on_progress, .owner = owner};
    throttle_init(throttle, loop, store, config->background_percent, resume_background, scheduler);
    pool_init(&scheduler->pools[PROTOCOL_INTERACTIVE], loop, config, jobs, NULL);
    pool_init(&scheduler->pools[PROTOCOL_WARM_UP], loop, config, jobs, throttle);
}
