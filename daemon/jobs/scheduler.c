/* The owner of the job table, both pools and the throttle, and their way to the store. */
#include "daemon/jobs/scheduler.h"

#include "daemon/log.h"

enum { DISK_RETRY_MS = 2 };

/* ---- Admission ---- */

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

void scheduler_dispatch(Scheduler *scheduler, ProtocolPriority priority)
{
    pool_dispatch(&scheduler->pools[priority]);
}

/* ---- Background work ---- */

static void resume_background(void *owner)
{
    Scheduler *scheduler = owner;
    scheduler_dispatch(scheduler, PROTOCOL_WARM_UP);
    scheduler->on_progress(scheduler->owner);
}

static void on_disk_timer(uv_timer_t *timer)
{
    resume_background(timer->data);
}

/* Warm-up is only worth doing at the rate that the disk keeps it. */
static bool must_wait_for_disk(Scheduler *scheduler)
{
    bool waits = store_backlogged(scheduler->store);
    if (waits && !uv_is_active((uv_handle_t *)&scheduler->disk_timer)) {
        uv_timer_start(&scheduler->disk_timer, on_disk_timer, DISK_RETRY_MS, 0);
    }
    return waits;
}

bool scheduler_background_must_wait(Scheduler *scheduler)
{
    return throttle_must_wait(&scheduler->throttle) || must_wait_for_disk(scheduler);
}

static bool may_start_background_job(void *owner, unsigned running)
{
    Scheduler *scheduler = owner;
    return !scheduler_background_must_wait(scheduler) &&
           pace_has_room(&scheduler->throttle.pace, running);
}

static void on_background_start(void *owner, pid_t worker)
{
    Scheduler *scheduler = owner;
    throttle_watch(&scheduler->throttle, worker);
}

void scheduler_stop_throttling(Scheduler *scheduler)
{
    throttle_close(&scheduler->throttle);
    resume_background(scheduler);
}

/* ---- Results ---- */

static bool load_module(void *owner, const Job *job, StoreBytes *module)
{
    Scheduler *scheduler = owner;
    return store_get_original(scheduler->store, job->key.owner, job->key.ticket, module);
}

/* So that the crash still counts if this job never ends. */
static void store_crash(void *owner, const Job *job)
{
    Scheduler *scheduler = owner;
    StoreResult mark = {.outcome = STORE_CRASHED, .application = job->application};
    store_put(scheduler->store, &job->key, &mark, job->use);
}

static StoreTicket store_result(Store *store, const Job *job, JobEnd end,
                                const ProtocolResult *result)
{
    if (end == JOB_SYSTEM_FAULT) {
        store_note_loss(store, job->key.owner);
        return STORE_NO_TICKET;
    }
    if (end == JOB_TICKET_LAPSED || result->status == PROTOCOL_INVALID) {
        return STORE_NO_TICKET;
    }
    StoreResult stored = {
        .outcome = result->status == PROTOCOL_OPTIMIZED ? STORE_OPTIMIZED : STORE_UNCHANGED,
        .code = {result->code.data, result->code.size},
        .reason = {result->reason.data, result->reason.size},
        .reason_code = result->reason_code,
        .application = job->application,
        .optimizer_nanoseconds = result->nanoseconds,
    };
    if (result->flags & PROTOCOL_FALLBACK) {
        stored.outcome = end == JOB_MODULE_FAULT ? STORE_DENIED : STORE_FALLBACK;
    }
    return store_put(store, &job->key, &stored, job->use);
}

static void count_job(const Job *job, const ProtocolResult *result)
{
    uint64_t *counters = job->counters;
    if (result->flags & PROTOCOL_FALLBACK) {
        counters[COUNTER_FALLBACKS]++;
        log_message("left a module of %zu bytes from '%.*s' unchanged: %.*s", job->key.module.size,
                    (int)job->application.size, (const char *)job->application.data,
                    (int)result->reason.size, (const char *)result->reason.data);
    } else if (result->status == PROTOCOL_UNKNOWN_TICKET) {
        counters[COUNTER_UNKNOWN_TICKETS]++;
    } else if (result->status == PROTOCOL_INVALID) {
        counters[COUNTER_INVALID]++;
    } else {
        counters[result->status == PROTOCOL_OPTIMIZED ? COUNTER_OPTIMIZED : COUNTER_UNCHANGED]++;
    }
}

static StoreTicket finish_job(void *owner, Job *job, JobEnd end, const ProtocolResult *result)
{
    Scheduler *scheduler = owner;
    JobOutcome outcome = {end, *result, store_result(scheduler->store, job, end, result)};
    count_job(job, result);
    for (Waiter *waiter; (waiter = SLIST_FIRST(&job->waiters));) {
        SLIST_REMOVE_HEAD(&job->waiters, next);
        waiter->on_done(waiter->data, job, &outcome);
    }
    job_destroy(&scheduler->jobs, job);
    scheduler->on_progress(scheduler->owner);
    return outcome.ticket;
}

/* ---- Start and end ---- */

void scheduler_init(Scheduler *scheduler, uv_loop_t *loop, const Config *config, Store *store,
                    void (*on_progress)(void *owner), void *owner)
{
    *scheduler = (Scheduler){.store = store, .on_progress = on_progress, .owner = owner};
    PoolConfig pool = {.loop = loop,
                       .priority = PROTOCOL_INTERACTIVE,
                       .max_workers = config->workers,
                       .job_timeout_ms = config->job_timeout_ms,
                       .owner = scheduler,
                       .load_module = load_module,
                       .on_crash = store_crash,
                       .on_done = finish_job};
    pool_init(&scheduler->pools[pool.priority], &pool);
    pool.priority = PROTOCOL_WARM_UP;
    pool.may_start = may_start_background_job;
    pool.on_start = on_background_start;
    pool_init(&scheduler->pools[pool.priority], &pool);
    throttle_init(&scheduler->throttle, loop, config->background_percent, resume_background,
                  scheduler);
    uv_timer_init(loop, &scheduler->disk_timer);
    scheduler->disk_timer.data = scheduler;
}

void scheduler_trim(Scheduler *scheduler)
{
    for (int i = 0; i < PROTOCOL_PRIORITY_COUNT; i++) {
        pool_trim(&scheduler->pools[i]);
    }
}

void scheduler_close(Scheduler *scheduler)
{
    for (int i = 0; i < PROTOCOL_PRIORITY_COUNT; i++) {
        pool_close(&scheduler->pools[i]);
    }
    for (int i = 0; i < JOB_BUCKETS; i++) {
        for (Job *job; (job = LIST_FIRST(&scheduler->jobs.buckets[i]));) {
            pool_withdraw(&scheduler->pools[job->priority], job);
            job_destroy(&scheduler->jobs, job);
        }
    }
    uv_close((uv_handle_t *)&scheduler->disk_timer, NULL);
}
