/*
 * The order in which chunks are tried. Each finder in turn sweeps over its opportunities with
 * chunks that halve, until every finder has had a whole turn since the last success.
 *
 * A schedule is a plain value: a copy can run ahead on the guess that each test will fail.
 */
#ifndef SPVCACHE_TOOLS_REDUCE_ENGINE_SCHEDULE_H
#define SPVCACHE_TOOLS_REDUCE_ENGINE_SCHEDULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_FINDERS = 32 };

typedef struct Schedule {
    uint32_t chosen; /* a bit for each finder in use */
    uint32_t finder; /* whose turn it is */
    size_t chunk;    /* 0 until that turn has begun */
    size_t first;    /* opportunity of the next chunk */
    uint32_t spent;  /* a bit for each finder that has tried all it has on this case */
    bool turn_had_success;
    size_t refused[MOST_FINDERS]; /* opportunities left at the end of each one's last turn */
} Schedule;

typedef struct Chunk {
    size_t first;
    size_t count;
} Chunk;

static inline bool schedule_is_over(const Schedule *schedule)
{
    return schedule->spent == schedule->chosen;
}

Schedule schedule_start(uint32_t chosen);

/* Takes the next chunk of the `total` that `schedule->finder` has. None ends that finder's turn. */
Chunk schedule_next(Schedule *schedule, size_t total);

/* The chunk last taken was a success, so the opportunities after it have moved up. */
void schedule_succeed(Schedule *schedule, Chunk chunk);

#endif
