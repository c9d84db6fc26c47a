#include "clients/layer/miss_cost.h"

#include <stdatomic.h>
#include <time.h>

enum {
    HIGH_MICROSECONDS = 200,
    LEAST_MISSES = 3, /* the first ones also open the cache */
};

static bool may_be_high(const MissCost *cost)
{
    uint32_t least = cost->least_microseconds;
    return cost->is_measured && (least == 0 || least >= HIGH_MICROSECONDS);
}

uint32_t miss_cost_clock(const MissCost *cost)
{
    struct timespec now = {0};
    if (may_be_high(cost))
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint32_t)now.tv_sec * 1000000 + (uint32_t)now.tv_nsec / 1000;
}

void miss_cost_note(MissCost *cost, uint32_t start)
{
    uint32_t spent = miss_cost_clock(cost) - start + 1; /* 0 stands for none yet */
    if (!may_be_high(cost))
        return;
    uint32_t least = cost->least_microseconds;
    while ((least == 0 || spent < least) &&
           !atomic_compare_exchange_weak(&cost->least_microseconds, &least, spent))
        continue;
    cost->misses++;
}

bool miss_cost_is_high(const MissCost *cost)
{
    return cost->misses >= LEAST_MISSES && may_be_high(cost);
}

/* A compile begins with a miss. A hit may search nearly as long as a miss, and then has to load. */
TallyCounter miss_cost_judge(const MissCost *cost, uint32_t start, uint32_t count)
{
    uint32_t spent = miss_cost_clock(cost) - start;
    uint32_t miss = cost->least_microseconds;
    if (!miss_cost_is_high(cost))
        return TALLY_NOT_ASKED;
    if (spent < miss - miss / 4)
        return TALLY_DRIVER_HAD;
    return count == 1 && spent > miss + miss / 4 ? TALLY_COMPILED : TALLY_NOT_ASKED;
}
