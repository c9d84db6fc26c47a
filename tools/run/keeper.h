/* A background process that keeps the daemon up while a launch lasts, and then records the launch.
 */
#ifndef SPVCACHE_TOOLS_RUN_KEEPER_H
#define SPVCACHE_TOOLS_RUN_KEEPER_H

#include "clients/lib/attempt.h"
#include "tools/launches/recording.h"

/*
 * True once the daemon answers. Else `failure` says why, within a few seconds, and the keeper goes
 * on trying. The keeper is no child of the caller, which may go on to exec(). With a
 * recording that is all zero, the launch is the caller's process alone.
 */
bool keeper_start(Recording *recording, bool keeps_daemon, Attempt *failure);

#endif
