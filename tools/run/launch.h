/* One start of spvcached, in the background. */
#ifndef SPVCACHE_TOOLS_RUN_LAUNCH_H
#define SPVCACHE_TOOLS_RUN_LAUNCH_H

#include "clients/lib/attempt.h"

#include <sys/types.h>

/* All zero until it is started. */
typedef struct Launch {
    pid_t pid;
    int log; /* the start of its standard error */
    bool ended;
    int status; /* its exit status, or 128 plus a signal */
} Launch;

/* The spvcached beside this program, else its bare name for a search of PATH. Free it. */
char *launch_find_program(void);

/* Runs that program. */
bool launch_start(Launch *launch, int idle_seconds, Attempt *failure);

/* Does not wait. */
bool launch_has_ended(Launch *launch);

/* Fails the attempt with the daemon's own last words. */
void launch_explain(const Launch *launch, Attempt *failure);

/* Leaves the daemon running. */
void launch_release(Launch *launch);

#endif
