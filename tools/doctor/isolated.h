/* Runs other people's code, which may crash or hang, in a process of its own. */
#ifndef SPVCACHE_TOOLS_DOCTOR_ISOLATED_H
#define SPVCACHE_TOOLS_DOCTOR_ISOLATED_H

#include "tools/doctor/findings.h"

typedef struct IsolatedResult {
    int status;            /* what the function returned, or 128 plus a signal */
    const char *last_line; /* of its output and errors, or else how it ended */
} IsolatedResult;

IsolatedResult isolated_call(Findings *findings, int (*function)(const char *argument),
                             const char *argument);

#endif
