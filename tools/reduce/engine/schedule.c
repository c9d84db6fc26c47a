#include "tools/reduce/engine/schedule.h"

static void give_turn_from(Schedule *schedule, uint32_t finder)
{
    uint32_t waiting = schedule->chosen & ~schedule->spent;
    uint32_t later = finder < MOST_FINDERS ? waiting >> finder << finder : 0;
    if (waiting)
        schedule->finder = (uint32_t)__builtin_ctz(later ? later : waiting);
    schedule->chunk = schedule->first = 0;
    schedule->turn_had_success = false;
}

Schedule schedule_start(uint32_t chosen)
{
    Schedule schedule = {.chosen = chosen};
    give_turn_from(&schedule, 0);
    return schedule;
}

Chunk schedule_next(Schedule *schedule, size_t total)
{
    size_t *refused = &schedule->refused[schedule->finder];
    /* What was refused last time probably will be again, and would fail every large chunk. */
    if (schedule->chunk == 0)
        schedule->chunk = total > *refused ? (total + *refused) / (*refused + 1) : 1;
    if (schedule->first >= total && schedule->chunk > 1) {
        schedule->chunk = ((schedule->chunk < total ? schedule->chunk : total) + 1) / 2;
        schedule->first = 0;
    }
    if (schedule->first >= total) {
        *refused = total;
        if (!schedule->turn_had_success)
            schedule->spent |= 1U << schedule->finder;
        give_turn_from(schedule, schedule->finder + 1);
        return (Chunk){0};
    }
    size_t left = total - schedule->first;
    Chunk chunk = {schedule->first, left < schedule->chunk ? left : schedule->chunk};
    schedule->first += chunk.count;
    return chunk;
}

void schedule_succeed(Schedule *schedule, Chunk chunk)
{
    schedule->first = chunk.first;
    schedule->spent = 0;
    schedule->turn_had_success = true;
}
