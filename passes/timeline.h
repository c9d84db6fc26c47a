/*
 * The order of a function's instructions, and for how long what each load read stays in memory.
 *
 * In structured order, every path from an instruction to one that it dominates lies between the
 * two, except for the rest of a loop that only the second is in.
 */
#ifndef SPVCACHE_PASSES_TIMELINE_H
#define SPVCACHE_PASSES_TIMELINE_H

#include "passes/pass.h"

#define END_OF_TIME UINT32_MAX

typedef struct Moment {
    uint32_t time;
    uint32_t next_write; /* of a load: when its memory may next change */
} Moment;

typedef struct Timeline {
    Moment *moments; /* indexed by id, for the function's instructions below `first_new` */
    Id first_new;
    uint32_t length; /* in instructions */
} Timeline;

Timeline timeline_build(Module *m, const Cfg *cfg);

/* Orders `ids` by the time of the instruction at the same place in `keys`, which may be `ids`. */
void timeline_sort(Module *m, const Timeline *timeline, List *ids, const List *keys);

/* The last time at which a write may come between `first` and `second`, which it dominates. */
uint32_t timeline_end_of_reach(Module *m, const Timeline *timeline, Id first, Id second);

#endif
