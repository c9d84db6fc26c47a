/* Reasons for failure. */
#include "clients/lib/attempt.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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
