/* Brings one part of a game into the driver's cache, and then asks the driver whether it has it. */
#ifndef SPVCACHE_TOOLS_PRECOMPILE_PART_RUN_H
#define SPVCACHE_TOOLS_PRECOMPILE_PART_RUN_H

#include "tools/precompile/session.h"

typedef enum PartTask {
    PART_COMPILE,
    /* The cache holds little but this run's work, so stop before the driver must drop any. */
    PART_FILL,
    PART_FILL_REST, /* the same, after other games */
    PART_CHECK,     /* only ask, since other work may have pushed it out */
    PART_HOLD_BACK, /* only ask, since compiling would push out other work */
} PartTask;

/*
 * Does nothing if the result of an earlier run still holds. Else it waits out every pause, and
 * replaces the part's result, in memory and on disk.
 */
void part_run(Session *session, Target *target, Part *part, PartTask task);

#endif
