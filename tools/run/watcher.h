/* A background process that keeps the daemon up during a launch, and then records the launch. */
#ifndef SPVCACHE_TOOLS_RUN_WATCHER_H
#define SPVCACHE_TOOLS_RUN_WATCHER_H

#include "clients/lib/attempt.h"
#include "tools/launches/active.h"

#include <sys/types.h>

/*
 * True once the daemon answers. Else `failure` says why, within a few seconds, and the watcher goes
 * on trying. The watcher is no child of the caller, which may go on to exec(). `program` is the
 * launch's first process.
 */
bool watcher_start(ActiveLaunch *active, pid_t program, bool keeps_daemon, Attempt *failure);

#endif
