/* Decides which worker gets which job, and what becomes of a job whose worker ends. */
#include "daemon/pool.h"

#include "daemon/log.h"
#include "daemon/server.h"

#include <string.h>

enum {
    MAX_CRASHES = 2,
    MAX_LOST_WORKERS = 3,
    BACKLOG_RETRY_MS = 2,
};

static void dispatch(Pool *pool);

static StoreTicket finish(Pool *pool, Job *job, JobEnd end, const ProtocolResult *result)
{
    queue_forget(&pool->queue, job);
    return pool->on_done(pool->server, job, end, result);
}

static void give_up(Pool *pool, Job *job, JobEnd end, const char *reason)
{
    ProtocolResult result = {.status = PROTOCOL_UNCHANGED,
                             .flags = PROTOCOL_FALLBACK,
                             .output_size = (uint32_t)job->key.module.size,
                             .reason = protocol_text(reason)};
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
        if (each->job) {
            continue;
        }
        if (each->owner != key->owner) {
            other = each;
        } else if (shelf_find(&each->shelf, key->ticket) != WORKER_NO_SLOT) {
            return each;
        } else if (!own) {
            own = each;
        }
    }
    return own ? own : other;
}

static Process *start_process(Pool *pool, uint32_t owner)
{
    Process *process = process_start(&pool->kind, owner);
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
        count += each->job != NULL;
    }
    return count;
}

static bool is_background(const Pool *pool)
{
    return pool->kind.priority == PROTOCOL_WARM_UP;
}

/* False if the job has to wait for a worker. */
static bool place(Pool *pool, Job *job)
{
    Throttle *throttle = &pool->server->throttle;
    if (is_background(pool) && !pace_has_room(&throttle->pace, count_busy_processes(pool))) {
        return false;
    }
    bool may_grow = pool->process_count < pool->server->config->workers;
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
    if (process && is_background(pool)) {
        throttle_watch(throttle, process->child.pid);
    }
    queue_take(&pool->queue, job);
    job->running = true;
    if (!process) {
        give_up(pool, job, JOB_UNLUCKY, "no worker could be started");
    } else if (!process_run(process, job, pool->server->store)) {
        finish(pool, job, JOB_LAPSED, &(ProtocolResult){.status = PROTOCOL_UNKNOWN_TICKET});
    }
    return true;
}

void pool_resume(Pool *pool)
{
    dispatch(pool);
    connection_wake_stalled(pool->server);
}

static void on_backlog_timer(uv_timer_t *timer)
{
    pool_resume(timer->data);
}

/* Warm-up is only worth doing at the rate that the disk keeps it. */
static bool must_wait_for_disk(Pool *pool)
{
    bool waits = store_backlogged(pool->server->store);
    if (waits && !uv_is_active((uv_handle_t *)&pool->backlog_timer)) {
        uv_timer_start(&pool->backlog_timer, on_backlog_timer, BACKLOG_RETRY_MS, 0);
    }
    return waits;
}

bool pool_must_wait(Pool *pool)
{
    return is_background(pool) &&
           (throttle_must_wait(&pool->server->throttle) || must_wait_for_disk(pool));
}

static void dispatch(Pool *pool)
{
    for (Job *job; (job = queue_first(&pool->queue));) {
        if (pool_must_wait(pool) || !place(pool, job)) {
            return;
        }
    }
}

static void on_result(Process *process, Job *job, const ProtocolResult *result)
{
    Pool *pool = (Pool *)process->kind;
    if (process->filter_error && process->answers == 1 && pool->unconfined++ == 0) {
        log_message("warning: workers run without a seccomp filter: %s",
                    strerror(process->filter_error));
    }
    ShelfSlot *slot = process->slot == WORKER_NO_SLOT ? NULL : &process->shelf.slots[process->slot];
    uint64_t this_use = slot ? slot->last_use : 0;
    dispatch(pool); /* first, so that the worker works while this result is stored and sent */
    StoreTicket ticket = finish(pool, job, JOB_ANSWERED, result);
    /* A new module has its ticket only now, and the next job may have taken its slot. */
    if (ticket && slot && slot->last_use == this_use) {
        slot->ticket = ticket;
    }
}

static void retry_or_give_up(Pool *pool, Job *job, ProcessEnd end)
{
    bool blamed = end == PROCESS_CRASHED || end == PROCESS_EXHAUSTED;
    job->crashes += blamed;
    job->lost_workers += end != PROCESS_WAS_DEAD;
    if (blamed && job->crashes < MAX_CRASHES) {
        pool->on_crash(pool->server, job);
    }
    if (end == PROCESS_OVERRAN) {
        give_up(pool, job, JOB_CONDEMNED, "the optimizer ran past its time limit");
    } else if (end == PROCESS_STUCK) {
        give_up(pool, job, JOB_UNLUCKY, "the worker did not answer before its deadline");
    } else if (job->crashes == MAX_CRASHES) {
        give_up(pool, job, JOB_CONDEMNED,
                end == PROCESS_EXHAUSTED ? "the optimizer ran out of memory on this module"
                                         : "the optimizer crashed twice on this module");
    } else if (job->lost_workers == MAX_LOST_WORKERS) {
        give_up(pool, job, JOB_UNLUCKY, "one worker after another was lost");
    } else {
        job->running = false;
        queue_put_back(&pool->queue, job);
    }
}

static void on_end(Process *process, ProcessEnd end)
{
    Pool *pool = (Pool *)process->kind;
    Job *job = process->job;
    retire(pool, process);
    if (job) {
        job->counters[COUNTER_WORKERS_LOST]++;
        retry_or_give_up(pool, job, end);
    }
    dispatch(pool);
}

void pool_init(Pool *pool, Server *server, ProtocolPriority priority, JobCallback *on_done,
               CrashCallback *on_crash)
{
    *pool = (Pool){.kind = {.loop = &server->loop,
                            .priority = priority,
                            .job_timeout_ms = server->config->job_timeout_ms,
                            .on_result = on_result,
                            .on_end = on_end},
                   .server = server,
                   .on_done = on_done,
                   .on_crash = on_crash};
    queue_init(&pool->queue);
    TAILQ_INIT(&pool->processes);
    uv_timer_init(&server->loop, &pool->backlog_timer);
    pool->backlog_timer.data = pool;
}

void pool_close(Pool *pool)
{
    for (Process *process; (process = TAILQ_FIRST(&pool->processes));) {
        retire(pool, process);
    }
    uv_close((uv_handle_t *)&pool->backlog_timer, NULL);
}

void pool_submit(Pool *pool, Lane *lane, Job *job)
{
    job->priority = pool->kind.priority;
    queue_add(&pool->queue, lane, job);
    dispatch(pool);
}

void pool_withdraw(Pool *pool, Job *job)
{
    queue_take(&pool->queue, job);
    queue_forget(&pool->queue, job);
}

void pool_trim(Pool *pool)
{
    for (Process *each = TAILQ_FIRST(&pool->processes); each; each = TAILQ_NEXT(each, in_pool)) {
        stream_trim(&each->channel.stream);
    }
}
