/*
 * The parent's end of one spvcache-replay child, which works on one use at a time. Only
 * worker_close waits, so one poll loop can serve many children.
 *
 * What a child has compiled is not yet safe: Mesa writes its cache from a thread, and the layer
 * writes its identifiers at the end. It is safe once that child has given WORKER_FINISHED or
 * WORKER_SAVED, or once a checking child has found it. A crash, a hang or worker_close may lose all
 * that the child has compiled since its start, so hand those uses out again; the driver finds what
 * it did keep. Finish each child now and then, and on Ctrl-C, which does not reach the children.
 */
#ifndef SPVCACHE_TOOLS_PRECOMPILE_WORKER_H
#define SPVCACHE_TOOLS_PRECOMPILE_WORKER_H

#include "replay/outcome.h"
#include "tools/recordings/source.h"

#include <poll.h>

typedef struct WorkerOptions {
    /* The whole command, which ends with spvcache-replay. It must pass standard input on, which is
     * the socket. The environment must turn the layer on; NULL stands for the caller's. */
    char *const *arguments;
    char *const *environment;
    const char *program; /* to run in place of arguments[0], or NULL */
    ReplayGpu gpu;       /* zero for the best one */
    bool only_checks;    /* ask the driver, and compile nothing */
    bool in_background;  /* at the lowest priority */
    uint32_t seconds;    /* for one use, of processor time or of standing still; 0 for 120 */
    uint32_t megabytes;  /* of resident memory; 0 for 4096 */
} WorkerOptions;

typedef struct Worker Worker;

typedef enum WorkerEvent {
    WORKER_NOTHING,
    WORKER_OUTCOME,  /* of its use; it can take another */
    WORKER_FINISHED, /* as was asked, and all its work is safe; close it */
    WORKER_SAVED,    /* all its work is safe, and it can take uses to check */
    WORKER_DIED,     /* the outcome says why, and is that of its use if it had one; close it */
} WorkerEvent;

/* Never NULL: a command that cannot start gives WORKER_DIED. `source` must outlive the worker. */
Worker *worker_start(const WorkerOptions *options, PipelineSource *source);

/* For a worker that has no use, even one just started. Changing the device costs a new one. */
void worker_give(Worker *worker, const Use *use);

/*
 * True if one of the workers, of which any may be NULL, is now compiling a library that `use`
 * links, or the same shaders. Giving it out would compile those twice, so take a later use first.
 */
bool worker_would_repeat(Worker *const *workers, size_t count, const Use *use);

/* The child destroys its device and exits, after the outcome of its use if it has one. */
void worker_finish(Worker *worker);

/*
 * In place of that, for a worker with no use: it destroys its device, and from then on only checks.
 * That spares loading the driver again. False, and nothing is done, if this driver might answer
 * from its process's memory.
 */
bool worker_turn_to_checking(Worker *worker);

/* What to poll for now. */
struct pollfd worker_pollfd(const Worker *worker);

/* Call it when a poll has an event for it, and at least once a second. It serves the child's
 * requests. */
WorkerEvent worker_step(Worker *worker, ReplayOutcome *outcome);

/* That of the latest device, or NULL. Its cache_uuid can depend on the application's names. */
const ReplayDriver *worker_driver(const Worker *worker);

/* Kills the child if it is still there. Takes NULL. */
void worker_close(Worker *worker);

/* Where spvcache-replay of this word size is, or NULL if it is not installed. The caller frees. */
char *worker_program(unsigned bits);

#endif
