/* Deadlines. libspvcache-opt has none, and so needs no clock. */
#include "clients/lib/attempt.h"

#include <limits.h>
#include <time.h>

int64_t attempt_clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

Attempt attempt_begin(uint32_t timeout_ms)
{
    /* One more, because the clock's current millisecond is partly over. */
    return (Attempt){.deadline_ms = attempt_clock_ms() + timeout_ms + 1, .timeout_ms = timeout_ms};
}

int attempt_remaining_ms(const Attempt *attempt)
{
    int64_t remaining = attempt->deadline_ms - attempt_clock_ms();
    if (remaining < 0)
        return 0;
    return remaining > INT_MAX ? INT_MAX : (int)remaining;
}
