/* How every step of a run says why it failed. */
#ifndef SPVCACHE_TOOLS_VERIFY_REASON_H
#define SPVCACHE_TOOLS_VERIFY_REASON_H

#include "tools/verify/types.h"

#include <stdio.h>

/* Writes the message to `reason`, of VERIFY_REASON_SIZE bytes, and is false: `return FAIL(...)`. */
#define FAIL(reason, ...) ((void)snprintf(reason, VERIFY_REASON_SIZE, __VA_ARGS__), false)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
