/* How a check says no. */
#ifndef SPVCACHE_REPLAY_REFUSAL_H
#define SPVCACHE_REPLAY_REFUSAL_H

#include "replay/outcome.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Returns false. */
__attribute__((format(printf, 3, 4))) static inline bool
refuse(ReplayOutcome *outcome, ReplayResult result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    outcome->result = result;
    vsnprintf(outcome->detail, sizeof outcome->detail, format, arguments);
    va_end(arguments);
    return false;
}

#endif
