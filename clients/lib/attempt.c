/* Deadlines and reasons for failure. */
#include "clients/lib/attempt.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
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

bool attempt_fail(Attempt *attempt, SpvcacheStatus status, int error, const char *format, ...)
{
    attempt->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(attempt->reason, sizeof attempt->reason, format, arguments);
    va_end(arguments);
    if (error != 0) {
        char buffer[64];
        size_t used = strlen(attempt->reason);
        snprintf(attempt->reason + used, sizeof attempt->reason - used, ": %s",
                 strerror_r(error, buffer, sizeof buffer));
    }
    return false;
}

bool attempt_time_out(Attempt *attempt)
{
    return attempt_fail(attempt, SPVCACHE_TIMED_OUT, 0, "the daemon did not answer within %u ms",
                        (unsigned)attempt->timeout_ms);
}

bool attempt_out_of_memory(Attempt *attempt)
{
    return attempt_fail(attempt, SPVCACHE_FAILED, 0, "out of memory");
}

bool attempt_bad_reply(Attempt *attempt)
{
    return attempt_fail(attempt, SPVCACHE_FAILED, 0, "the daemon's reply is malformed");
}
