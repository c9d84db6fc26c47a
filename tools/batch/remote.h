/* Processes modules through the daemon, which is started if need be. Threads may share a Remote. */
#ifndef SPVCACHE_TOOLS_BATCH_REMOTE_H
#define SPVCACHE_TOOLS_BATCH_REMOTE_H

#include "clients/lib/attempt.h"
#include "tools/batch/task.h"

#include <pthread.h>
#include <stdint.h>

/* daemon_ensure, or something that has it called. */
typedef bool DaemonFinder(SpvcacheClient *client, Attempt *failure);

typedef struct Remote {
    SpvcacheClient *client; /* its opener closes it */
    DaemonFinder *find;
    pthread_mutex_t lock; /* guards the rest */
    unsigned epoch;       /* how often a daemon has been found or started */
    bool abandoned;
    Attempt failure; /* why it was abandoned */
} Remote;

/* The user's `timeout` setting overrides `timeout_ms`. */
Remote remote_open(uint32_t timeout_ms, DaemonFinder *find);

/* Finds the daemon ahead of the first request. False if there is none to be had. */
bool remote_reach(Remote *remote);

/*
 * spvcache_get_many, over again if the daemon has to be replaced. With `applications`, each request
 * is in the name of its own.
 */
void remote_get_many(Remote *remote, char *const *applications, const SpvcacheRequest *requests,
                     SpvcacheResult *results, size_t count);

/* Sets the task's outcome and output from its reply. */
void remote_take_reply(Task *task);

/* All of that for some tasks, in one call. */
void remote_optimize(Remote *remote, Task *tasks, size_t count);

#endif
