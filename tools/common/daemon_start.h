/* One start of spvcached, in the background. */
#ifndef SPVCACHE_TOOLS_COMMON_DAEMON_START_H
#define SPVCACHE_TOOLS_COMMON_DAEMON_START_H

#include "clients/lib/attempt.h"

#include <sys/types.h>

/* All zero until it is started. */
typedef struct DaemonStart {
    pid_t pid;
    int log; /* the start of its standard error */
    bool ended;
    int status; /* its exit status, or 128 plus a signal */
} DaemonStart;

/* The spvcached beside this program, else its bare name for a search of PATH. Free it. */
char *daemon_start_find_program(void);

/* Runs that program. */
bool daemon_start_begin(DaemonStart *start, int idle_seconds, Attempt *failure);

/* Does not wait. */
bool daemon_start_has_ended(DaemonStart *start);

/* Fails the attempt with the last line that the daemon wrote. */
void daemon_start_explain(const DaemonStart *start, Attempt *failure);

/* Leaves the daemon running. */
void daemon_start_release(DaemonStart *start);

#endif
