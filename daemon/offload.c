/* Runs tasks on libuv's thread pool, and counts them and their memory. */
#include "daemon/offload.h"

enum { MAX_BYTES = 64 << 20 };

bool offload_has_room(const Offload *offload)
{
    return offload->bytes < MAX_BYTES;
}

static void work(uv_work_t *request)
{
    Task *task = request->data;
    task->work(task->data);
}

static void finish(uv_work_t *request, int status)
{
    (void)status; /* nothing cancels a task */
    Task *task = request->data;
    Offload *offload = task->offload;
    offload->tasks--;
    offload->bytes -= task->bytes;
    task->finish(task->data);
    offload->on_finished(offload->owner);
}

void offload_start(Offload *offload, Task *task)
{
    offload->tasks++;
    offload->bytes += task->bytes;
    task->offload = offload;
    task->request.data = task;
    uv_queue_work(offload->loop, &task->request, work, finish);
}
