/* Low processor and idle disk priority for this command, but not for a daemon that it starts. */
#ifndef SPVCACHE_TOOLS_WARM_PRIORITY_H
#define SPVCACHE_TOOLS_WARM_PRIORITY_H

#include "clients/lib/attempt.h"

/* Lowers the calling thread, and so the threads that it starts from now on. Call it once. */
void priority_lower(void);

/* daemon_ensure, at the priority from before. */
bool priority_ensure_daemon(SpvcacheClient *client, Attempt *failure);

#endif
