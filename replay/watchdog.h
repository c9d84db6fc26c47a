/*
 * Confines the process, and ends it from a thread when a task takes too long, when it has too much
 * memory, when its view of the driver's cache is used up, or when its parent has gone. The parent
 * could not do this for a child in a container.
 */
#ifndef SPVCACHE_REPLAY_WATCHDOG_H
#define SPVCACHE_REPLAY_WATCHDOG_H

#include "replay/database.h"
#include "replay/wire.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

typedef struct Watchdog {
    uint32_t seconds;
    uint32_t megabytes;
    const Database *database;
    clockid_t main_clock;
    int stat;
    int statm;
    atomic_uint task;               /* counts up as each begins and ends, so it is odd during one */
    atomic_uint resident_megabytes; /* at the latest look */
} Watchdog;

/* `watchdog` and `database` must last as long as the process. */
void watchdog_start(Watchdog *watchdog, const WireSetup *setup, const Database *database);

void watchdog_begin_task(Watchdog *watchdog);
void watchdog_end_task(Watchdog *watchdog);

/* The processor time of the whole process. */
uint64_t watchdog_microseconds(void);

#endif
