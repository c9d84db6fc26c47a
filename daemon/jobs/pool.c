/* Decides which worker gets which job, and what becomes of a job whose worker ends. */
#include "daemon/jobs/pool.h"

#include "daemon/log.h"

#include <string.h>

enum { MAX_CRASHES = 2, MAX_LOST_WORKERS = 3 };

static StoreTicket finish(Pool *pool, Job *job, JobEnd end, const ProtocolResult *result)
{
    queue_forget(&pool->queue, &job->item);
    return job_finish(pool->jobs, job, end, *result);
}

static void give_up(Pool *pool, Job *job, JobEnd end, Reason reason, const char *detail)
{
    ProtocolResult result = {.status = PROTOCOL_UNCHANGED,
                             .flags = PROTOCOL_FALLBACK,
                             .output_size = (uint32_t)job->key.module.size,
                             .reason_code = reason,
                             .reason = protocol_text(detail)};
    finish(pool, job, end, &result);
}

static void retire(Pool *pool, Process *process)
{
    TAILQ_REMOVE(&pool->processes, process, in_pool);
    pool->process_count--;
    process_retire(process);
}

/*
 * One that holds the module, or else one of this user's, or else any; NULL if all are busy. The
 * oldest, so that the rest can go.
 */
static Process *find_free_process(Pool *pool, const StoreKey *key)
{
    Process *own = NULL;
    Process *other = NULL;
    for (Process *each = TAILQ_FIRST(&pool->processes); each; each = TAILQ_NEXT(each, in_pool)) {
        if (each->job_count > 0) {
            continue;
        }
        if (each->owner != key->owner) {
            other = each;
        } else if (process_holds_module(each, key->ticket)) {
            return each;
        } else if (!own) {
            own = each;
        }
    }
    return own ? own : other;
}

static Process *start_process(Pool *pool, uint32_t owner)
{
    Process *process = process_start(&pool->config, owner);
    if (process) {
        TAILQ_INSERT_TAIL(&pool->processes, process, in_pool);
        pool->process_count++;
    }
    return process;
}

static unsigned count_busy_processes(const Pool *pool)
{
    unsigned count = 0;
    for (Process *each = TAILQ_FIRST(&pool->processes); each; each = TAILQ_NEXT(each, in_pool)) {
        count += each->job_count > 0;
    }
    return count;
}

static void add_to_batch(Pool *pool, Process *process, Job *job)
{
    queue_take(&pool->queue, &job->item);
    job->running = true;
    StoreBytes module = job->key.module;
    if (process_holds_module(process, job->key.ticket)) {
        job->counters[COUNTER_REUSED]++;
        process_add(process, job, NULL);
    } else if (module.data ||
               store_get_original(pool->jobs->store, job->key.owner, job->key.ticket, &module)) {
        process_add(process, job, &module);
    } else {
        finish(pool, job, JOB_TICKET_LAPSED, &(ProtocolResult){.status = PROTOCOL_UNKNOWN_TICKET});
    }
}

/* Only warm-up goes in batches, so that no application waits behind a module that hangs. */
static void run(Pool *pool, Process *process, Job *job)
{
    add_to_batch(pool, process, job);
    if (process->job_count == 0) {
        return;
    }
    if (pool->throttle) {
        throttle_watch(pool->throttle, process->child.pid);
        while ((job = (Job *)queue_first(&pool->queue)) && process_has_room(process, job)) {
            add_to_batch(pool, process, job);
        }
    }
    process_run(process);
}

/* False if the job has to wait. */
static bool start_job(Pool *pool, Job *job)
{
    if (pool->throttle && (throttle_must_wait(pool->throttle) ||
                           !pace_has_room(&pool->throttle->pace, count_busy_processes(pool)))) {
        return false;
    }
    bool may_grow = pool->process_count < pool->max_workers;
    Process *process = find_free_process(pool, &job->key);
    if (!process && !may_grow) {
        return false;
    }
    if (!process || process->owner != job->key.owner) {
        if (!may_grow) {
            retire(pool, process);
        }
        process = start_process(pool, job->key.owner);
    }
    if (!process && count_busy_processes(pool) > 0) {
        return false; /* that one brings us back here when it answers or ends */
    }
    if (process) {
        run(pool, process, job);
    } else {
        queue_take(&pool->queue, &job->item);
        give_up(pool, job, JOB_SYSTEM_FAULT, REASON_NO_WORKER, "no worker could be started");
    }
    return true;
}

void pool_dispatch(Pool *pool)
{
    for (Job *job; (job = (Job *)queue_first(&pool->queue));) {
        if (!start_job(pool, job)) {
            return;
        }
    }
}

static void on_result(void *owner, Process *process, Job *job, const ProtocolResult *result)
{
    Pool *pool = owner;
    if (process->filter_error && process->answers == 1 && pool->unconfined++ == 0) {
        log_message("warning: workers run without a seccomp filter: %s",
                    strerror(process->filter_error));
    }
    ModuleSlot *slot =
        process->slot == WORKER_NO_SLOT ? NULL : &process->modules.slots[process->slot];
    uint64_t this_use = slot ? slot->last_use : 0;
    if (process->job_count == 0) {
        pool_dispatch(pool); /* first, so that the worker works while this result is stored */
    }
    StoreTicket ticket = finish(pool, job, JOB_ANSWERED, result);
    /* A new module has its ticket only now, and the next job may have taken its slot. */
    if (store_has_ticket(ticket) && slot && slot->last_use == this_use) {
        slot->ticket = ticket;
    }
}

static void retry(Pool *pool, Job *job)
{
    job->running = false;
    queue_put_back(&pool->queue, &job->item);
}

static void retry_or_give_up(Pool *pool, Job *job, ProcessEnd end)
{
    bool blamed = end == PROCESS_CRASHED || end == PROCESS_EXHAUSTED;
    job->crashes += blamed;
    job->lost_workers += end != PROCESS_WAS_DEAD;
    if (blamed && job->crashes < MAX_CRASHES) {
        job_note_crash(pool->jobs, job);
    }
    if (end == PROCESS_OVERRAN) {
        give_up(pool, job, JOB_MODULE_FAULT, REASON_TIMEOUT,
                "the optimizer ran past its time limit");
    } else if (end == PROCESS_STUCK) {
        give_up(pool, job, JOB_SYSTEM_FAULT, REASON_TIMEOUT,
                "the worker did not answer before its deadline");
    } else if (job->crashes == MAX_CRASHES && end == PROCESS_EXHAUSTED) {
        give_up(pool, job, JOB_MODULE_FAULT, REASON_OUT_OF_MEMORY,
                "the optimizer ran out of memory on this module");
    } else if (job->crashes == MAX_CRASHES) {
        give_up(pool, job, JOB_MODULE_FAULT, REASON_CRASH,
                "the optimizer crashed twice on this module");
    } else if (job->lost_workers == MAX_LOST_WORKERS) {
        give_up(pool, job, JOB_SYSTEM_FAULT, REASON_NO_WORKER, "one worker after another was lost");
    } else {
        retry(pool, job);
    }
}

/* Any job of a batch may have ended its worker, so none is blamed until it does that alone. */
static void on_end(void *owner, Process *process, ProcessEnd end)
{
    Pool *pool = owner;
    bool had_several = process->job_count > 1;
    retire(pool, process);
    if (process->job_count > 0) {
        STAILQ_FIRST(&process->batch)->counters[COUNTER_WORKERS_LOST]++;
    }
    for (Job *job; (job = process_take_job(process));) {
        job->runs_alone = true;
        if (had_several) {
            retry(pool, job);
        } else {
            retry_or_give_up(pool, job, end);
        }
    }
    pool_dispatch(pool);
}

void pool_init(Pool *pool, uv_loop_t *loop, const Config *config, JobTable *jobs,
               Throttle *throttle)
{
    *pool = (Pool){.config = {.loop = loop,
                              .priority = throttle ? PROTOCOL_WARM_UP : PROTOCOL_INTERACTIVE,
                              .job_timeout_ms = config->job_timeout_ms,
                              .pool = pool,
                              .on_result = on_result,
                              .on_end = on_end},
                   .max_workers = config->workers,
                   .jobs = jobs,
                   .throttle = throttle};
    queue_init(&pool->queue);
    TAILQ_INIT(&pool->processes);
}

void pool_close(Pool *pool)
{
    for (Process *process; (process = TAILQ_FIRST(&pool->processes));) {
        retire(pool, process);
    }
}

void pool_add(Pool *pool, Lane *lane, Job *job)
{
    job->priority = pool->config.priority;
    queue_add(&pool->queue, lane, &job->item);
}

void pool_withdraw(Pool *pool, Job *job)
{
    queue_take(&pool->queue, &job->item);
    queue_forget(&pool->queue, &job->item);
}

void pool_trim(Pool *pool)
{
    for (Process *each = TAILQ_FIRST(&pool->processes); each; each = TAILQ_NEXT(each, in_pool)) {
        stream_trim(&each->channel.stream);
    }
}
