/* Asks libspvcache, and finds another daemon when one goes away. */
#include "tools/batch/remote.h"

#include "clients/lib/get.h"
#include "tools/common/alloc.h"
#include "tools/common/daemon.h"

#include <stdlib.h>
#include <string.h>

/* A daemon that goes away this often will not stay up for the next module either. */
enum { MAX_RESTARTS = 3 };

Remote remote_open(uint32_t timeout_ms, DaemonFinder *find)
{
    return (Remote){
        .client = daemon_open_client(timeout_ms),
        .find = find,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
}

/*
 * Makes sure of a daemon newer than the one of `lost_epoch`, which is 0 if none was lost. Of the
 * threads that lose the same one, only the first does anything. Returns its epoch, or 0 for none.
 */
static unsigned find_daemon(Remote *remote, unsigned lost_epoch)
{
    pthread_mutex_lock(&remote->lock);
    if (!remote->abandoned && remote->epoch == lost_epoch) {
        if (remote->epoch++ > MAX_RESTARTS)
            remote->abandoned = !attempt_fail(&remote->failure, SPVCACHE_UNAVAILABLE, 0,
                                              "the daemon keeps going away before it answers");
        else
            remote->abandoned = !remote->find(remote->client, &remote->failure);
    }
    unsigned epoch = remote->abandoned ? 0 : remote->epoch;
    pthread_mutex_unlock(&remote->lock);
    return epoch;
}

bool remote_reach(Remote *remote)
{
    return find_daemon(remote, 0) != 0;
}

/*
 * The original stands in for the result, unless it is no module at all. The passes must not run
 * here, with no deadline: one that hangs or crashes may be the very reason for the silence.
 */
static void do_without_daemon(Task *task, const char *reason)
{
    task_check(task);
    if (task->outcome.status == OPTIMIZE_INVALID)
        return;
    free(task->outcome.reason);
    task->output = task->input.bytes;
    task->outcome = (Outcome){
        .status = OPTIMIZE_UNCHANGED,
        .reason = alloc_format("%s", reason),
        .out_bytes = task->input.size,
        .unserved = true,
    };
}

void remote_take_reply(Task *task)
{
    const SpvcacheResult *reply = &task->reply;
    OptimizeStatus status = OPTIMIZE_UNCHANGED;
    if (reply->status == SPVCACHE_OPTIMIZED) {
        status = OPTIMIZE_OPTIMIZED;
    } else if (reply->status == SPVCACHE_INVALID) {
        status = OPTIMIZE_INVALID;
    } else if (reply->status != SPVCACHE_UNCHANGED) {
        do_without_daemon(task, reply->reason);
        return;
    }
    task->output = reply->code;
    task->outcome = (Outcome){
        .status = status,
        .reason = reply->reason[0] != '\0' ? alloc_format("%s", reply->reason) : NULL,
        .out_bytes = reply->output_size,
        .seconds = (double)reply->optimizer_nanoseconds / 1e9,
        .hit = reply->flags & SPVCACHE_HIT,
        .fallback = reply->flags & SPVCACHE_FALLBACK,
    };
}

static bool lost_daemon(const SpvcacheResult *results, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (results[i].status == SPVCACHE_UNAVAILABLE)
            return true;
    return false;
}

void remote_get_many(Remote *remote, char *const *applications, const SpvcacheRequest *requests,
                     SpvcacheResult *results, size_t count)
{
    for (unsigned epoch = 0; count > 0 && (epoch = find_daemon(remote, epoch)) != 0;) {
        results->struct_size = sizeof *results;
        get_many_for(remote->client, applications, requests, results, count);
        if (!lost_daemon(results, count))
            return;
        for (size_t i = 0; i < count; i++)
            spvcache_release(&results[i]);
    }
    for (size_t i = 0; i < count; i++) {
        results[i] = (SpvcacheResult){.status = SPVCACHE_UNAVAILABLE};
        memcpy(results[i].reason, remote->failure.reason, sizeof results[i].reason);
    }
}

void remote_optimize(Remote *remote, Task *tasks, size_t count)
{
    SpvcacheSpecialization *specializations = alloc_array(count, sizeof *specializations);
    SpvcacheRequest *requests = alloc_array(count, sizeof *requests);
    SpvcacheResult *results = alloc_array(count, sizeof *results);
    for (size_t i = 0; i < count; i++) {
        specializations[i] = task_specialization(&tasks[i].values);
        requests[i] = task_request(&tasks[i], &specializations[i]);
    }
    remote_get_many(remote, NULL, requests, results, count);
    for (size_t i = 0; i < count; i++) {
        /* The others may have used up its time. */
        if (count > 1 && results[i].status == SPVCACHE_TIMED_OUT)
            remote_get_many(remote, NULL, &requests[i], &results[i], 1);
        tasks[i].reply = results[i];
        remote_take_reply(&tasks[i]);
        free((void *)specializations[i].entries);
    }
    free(results);
    free(requests);
    free(specializations);
}
