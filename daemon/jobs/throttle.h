/*
 * Keeps background work out of other programs' way, by pausing it while they are busy. It also
 * pauses while the disk is behind, since warm-up is only worth doing at the rate that it is kept.
 *
 * Priorities cannot do that. The scheduler compares them only within one session or cgroup, so
 * even idle priority takes a full share from a game in another, and starves beside one in the same.
 */
#ifndef SPVCACHE_DAEMON_THROTTLE_H
#define SPVCACHE_DAEMON_THROTTLE_H

#include "daemon/jobs/pace.h"
#include "daemon/jobs/usage.h"
#include "store/store.h"

#include <uv.h>

typedef struct Throttle {
    void (*on_resume)(void *owner); /* work that had to wait may ask again */
    void *owner;
    Store *store;
    unsigned percent;
    bool lifted;
    Pace pace;
    Watchlist watched;      /* the other processes that do background work */
    bool application_asked; /* since the last sample */
    unsigned unused_samples;
    uint64_t pauses; /* so far */

    uint64_t counted_at_ns; /* when the work was last counted, */
    uint64_t own_ns;        /* and this process's time then */
    uint64_t turn_end_ns;

    uint64_t sampled_at_ns; /* when the machine was last looked at, */
    MachineUsage machine;   /* what it said, */
    uint64_t used_ns;       /* and the time of this process and those watched since */

    uv_timer_t sample_timer; /* runs while there is background work */
    uv_timer_t pause_timer;
} Throttle;

/* On a busy machine the work gets `percent` of the processors. */
void throttle_init(Throttle *throttle, uv_loop_t *loop, Store *store, unsigned percent,
                   void (*on_resume)(void *owner), void *owner);
/* From now on background work waits for the disk alone. */
void throttle_lift(Throttle *throttle);

/* Call it before each piece of background work. If true, on_resume follows. */
bool throttle_must_wait(Throttle *throttle);
/* Counts that process's time as background work. Call it after throttle_must_wait. */
void throttle_watch(Throttle *throttle, pid_t pid);
/* A program that waits for a shader is in a hurry, however idle the machine looks. */
void throttle_note_application(Throttle *throttle);

#endif
