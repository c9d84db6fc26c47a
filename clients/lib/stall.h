/* Makes a daemon that has stopped answering cost its clients one deadline, not one per module. */
#ifndef SPVCACHE_LIB_STALL_H
#define SPVCACHE_LIB_STALL_H

#include "clients/lib/attempt.h"

/* After a timeout: finds out whether one job was slow or the whole daemon is stalled. */
void stall_investigate(SpvcacheClient *client);

/* Before a call: false, with the attempt failed, while the daemon is still stalled. */
bool stall_is_over(SpvcacheClient *client, Attempt *attempt);

#endif
