/* The watcher's child that empties the spool. The daemon must not inherit its low priority. */
#ifndef SPVCACHE_TOOLS_RUN_DRAINER_H
#define SPVCACHE_TOOLS_RUN_DRAINER_H

#include "tools/launches/active.h"

#include <sys/types.h>

typedef struct Drainer {
    pid_t pid; /* 0 if there is none */
    int channel;
} Drainer;

/* If this fails, the spool waits for the next command that reads recordings. */
Drainer drainer_start(const ActiveLaunch *active);

/* Once the launch has ended. Returns when the tally has the last counts. */
void drainer_finish(const Drainer *drainer);

#endif
