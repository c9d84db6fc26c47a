/* Runs other people's code, which may crash or hang, in a process of its own. */
#ifndef SPVCACHE_TOOLS_DOCTOR_ERRAND_H
#define SPVCACHE_TOOLS_DOCTOR_ERRAND_H

#include "tools/doctor/checkup.h"

enum { ERRAND_SIGNALLED = 128 };

typedef struct ErrandResult {
    int status;       /* the exit status, or ERRAND_SIGNALLED plus a signal */
    const char *said; /* the last line of its output and errors, or else how it ended */
} ErrandResult;

/* Returns the exit status. */
typedef int Errand(const char *argument);

ErrandResult errand_run(Checkup *checkup, Errand *errand, const char *argument);

#endif
