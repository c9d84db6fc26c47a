/* The one way to run something that blocks, such as a wait for the disk, off the event loop. */
#ifndef SPVCACHE_DAEMON_OFFLOAD_H
#define SPVCACHE_DAEMON_OFFLOAD_H

#include <stdbool.h>
#include <uv.h>

typedef struct Offload {
    uv_loop_t *loop;
    void (*on_finished)(void *owner); /* after each task, which may have made room */
    void *owner;
    size_t tasks;
    size_t bytes;
} Offload;

/* The caller sets the first four, and keeps the task where it is until `finish` is called. */
typedef struct Task {
    void (*work)(void *data);   /* on another thread */
    void (*finish)(void *data); /* then on the loop; it may free the task or start it again */
    void *data;
    size_t bytes; /* the most memory that it holds meanwhile */
    Offload *offload;
    uv_work_t request;
} Task;

/* False while tasks that hold memory should not be started. */
bool offload_has_room(const Offload *offload);
void offload_start(Offload *offload, Task *task);

#endif
