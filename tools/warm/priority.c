/*
 * Priorities belong to threads, children inherit them, and an ordinary user cannot raise one again.
 * So one thread stays as it was, asleep until a daemon has to be found or started.
 */
#include "tools/warm/priority.h"

#include "protocol/background.h"
#include "tools/common/daemon.h"

#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <unistd.h>

/* From ioprio_set(2), which the C library does not wrap. */
enum { IO_PRIORITY_OF_THREAD = 1, IO_PRIORITY_IDLE = 3 << 13 };

static struct {
    bool running;
    pthread_mutex_t in_use;
    sem_t asked;
    sem_t answered;
    SpvcacheClient *client;
    Attempt *failure;
    bool found;
} starter = {.in_use = PTHREAD_MUTEX_INITIALIZER};

static void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
}

static void *start_daemons(void *unused)
{
    for (;;) {
        await(&starter.asked);
        starter.found = daemon_ensure(starter.client, starter.failure);
        sem_post(&starter.answered);
    }
    return unused;
}

void priority_lower(void)
{
    sem_init(&starter.asked, 0, 0);
    sem_init(&starter.answered, 0, 0);
    pthread_t thread;
    starter.running = pthread_create(&thread, NULL, start_daemons, NULL) == 0;
    if (!starter.running)
        return;
    pthread_detach(thread);
    /* Where a sandbox forbids these, the work is still worth doing. */
    background_lower_priority();
    syscall(SYS_ioprio_set, IO_PRIORITY_OF_THREAD, 0, IO_PRIORITY_IDLE);
}

bool priority_ensure_daemon(SpvcacheClient *client, Attempt *failure)
{
    if (!starter.running)
        return daemon_ensure(client, failure);
    pthread_mutex_lock(&starter.in_use);
    starter.client = client;
    starter.failure = failure;
    sem_post(&starter.asked);
    await(&starter.answered);
    bool found = starter.found;
    pthread_mutex_unlock(&starter.in_use);
    return found;
}
