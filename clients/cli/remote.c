/* A batch whose modules go through libspvcache. */
#include "clients/cli/remote.h"

#include "clients/cli/alloc.h"
#include "clients/cli/daemon.h"
#include "clients/cli/local.h"

#include <endian.h>
#include <pthread.h>
#include <stdlib.h>

/* A daemon that goes away this often will not stay up for the next module either. */
enum { MAX_RESTARTS = 3 };

typedef struct Remote {
    SpvcacheClient *client;
    uint64_t flags;
    pthread_mutex_t lock; /* guards the rest */
    unsigned epoch;       /* how often a daemon has been found or started */
    bool abandoned;
    Attempt failure; /* why it was abandoned */
} Remote;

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
            remote->abandoned = !daemon_ensure(remote->client, &remote->failure);
    }
    unsigned epoch = remote->abandoned ? 0 : remote->epoch;
    pthread_mutex_unlock(&remote->lock);
    return epoch;
}

/* The original stands in for the result, unless it is no module at all. */
static void do_without_daemon(Task *task, const char *reason)
{
    local_process(NULL, task);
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

static void take_reply(Task *task)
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

static void ask(Remote *remote, const SpvcacheRequest *request, Task *task)
{
    for (unsigned epoch = 0; (epoch = find_daemon(remote, epoch)) != 0;) {
        task->reply.struct_size = sizeof task->reply;
        if (spvcache_get(remote->client, request, &task->reply) != SPVCACHE_UNAVAILABLE) {
            take_reply(task);
            return;
        }
    }
    do_without_daemon(task, remote->failure.reason);
}

/* The data is the list of values itself. The caller frees the entries. */
static SpvcacheSpecialization specialization_of(const SpecValues *values)
{
    SpvcacheMapEntry *entries = alloc_array(values->count, sizeof *entries);
    for (size_t i = 0; i < values->count; i++) {
        const SpecValue *value = &values->items[i];
        size_t padding = BYTE_ORDER == BIG_ENDIAN ? sizeof value->bits - value->size : 0;
        size_t offset = i * sizeof *value + offsetof(SpecValue, bits) + padding;
        entries[i] = (SpvcacheMapEntry){value->id, (uint32_t)offset, value->size};
    }
    return (SpvcacheSpecialization){(uint32_t)values->count, entries,
                                    values->count * sizeof *values->items, values->items};
}

static void process(void *context, Task *task)
{
    Remote *remote = context;
    const Options *options = task->options;
    SpvcacheSpecialization specialization = specialization_of(&task->values);
    const SpvcacheRequest request = {
        .struct_size = sizeof request,
        .code = task->input.bytes,
        .size = task->input.size,
        .passes = options->passes,
        .skip = options->skip,
        .flags = remote->flags | (options->freeze ? SPVCACHE_FREEZE : 0) |
                 (options->strip_debug ? SPVCACHE_STRIP_DEBUG : 0) |
                 (options->keep_debug ? SPVCACHE_KEEP_DEBUG : 0),
        .specialization = &specialization,
        .entry = options->entry,
    };
    ask(remote, &request, task);
    free((void *)specialization.entries);
}

ExitStatus remote_run(const Options *options, uint64_t flags, uint32_t timeout_ms)
{
    Remote remote = {
        .client = daemon_open_client(timeout_ms),
        .flags = flags,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    ExitStatus status = batch_run(options, &(Processor){process, &remote, .uses_cache = true});
    spvcache_close(remote.client);
    return status;
}
