/*
 * One run of the application. It has a session of its own, so that it can be ended with all that it
 * started. It reads nothing and writes to standard error, since our input and output are taken.
 */
#ifndef SPVCACHE_TOOLS_BISECT_RUN_SUBJECT_H
#define SPVCACHE_TOOLS_BISECT_RUN_SUBJECT_H

#include "base/text.h"
#include "tools/bisect_run/watch.h"

#include <sys/types.h>

typedef enum EndingKind { ENDING_EXIT, ENDING_SIGNAL, ENDING_STOPPED } EndingKind;

typedef struct Ending {
    EndingKind kind;
    int number; /* the exit status or the signal */
} Ending;

/* Complains and returns -1 if the program cannot be run. Otherwise subject_finish must follow. */
pid_t subject_start(char *const *arguments, const Watch *watch);

/* Stops the program at the timeout, unless that is 0, or at an interruption. */
Ending subject_await(pid_t pid, unsigned timeout_ms, Watch *watch);

/* Ends what is left of its process group. */
void subject_finish(pid_t pid);

/* Completes "the program ...". */
Label subject_describe(Ending ending);

#endif
