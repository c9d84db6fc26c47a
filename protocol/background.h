/* The priority of the threads that do background work, in the daemon's workers and in clients. */
#ifndef SPVCACHE_PROTOCOL_BACKGROUND_H
#define SPVCACHE_PROTOCOL_BACKGROUND_H

#include <sched.h>
#include <sys/resource.h>

/* About a tenth of a processor that a busy thread also wants. SCHED_IDLE would get next to none. */
enum { BACKGROUND_NICENESS = 10 };

/* For the calling thread and those that it starts. A sandbox may forbid it, which does no harm. */
static inline void background_lower_priority(void)
{
    if (sched_getscheduler(0) == SCHED_OTHER)
        sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + BACKGROUND_NICENESS);
}

#endif
