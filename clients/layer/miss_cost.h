/*
 * What it costs to ask the driver for a pipeline that it lacks. That is usually tens of
 * microseconds, but about a millisecond in the database that is Mesa 25.0's default cache. There, a
 * question whose answer would only be counted is left out, and the creation's own time is judged.
 */
#ifndef SPVCACHE_LAYER_MISS_COST_H
#define SPVCACHE_LAYER_MISS_COST_H

#include "clients/lib/tally.h"

#include <stdbool.h>

/* Zeroed, it measures nothing and is never high. Safe from any thread. */
typedef struct MissCost {
    bool is_measured; /* only for a driver that is known to work on the caller's thread */
    _Atomic unsigned misses;
    _Atomic uint32_t least_microseconds;
} MissCost;

/* The thread's processor time in microseconds, which wraps; or 0 if there is no use for it. */
uint32_t miss_cost_clock(const MissCost *cost);

/* For a question in vain, with the clock from before it. */
void miss_cost_note(MissCost *cost, uint32_t start);

bool miss_cost_is_high(const MissCost *cost);

/* For a call that created `count` pipelines, with the clock from before it: TALLY_DRIVER_HAD,
 * TALLY_COMPILED or, if the time does not tell, TALLY_NOT_ASKED. */
TallyCounter miss_cost_judge(const MissCost *cost, uint32_t start, uint32_t count);

#endif
