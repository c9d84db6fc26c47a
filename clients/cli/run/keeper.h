/* A background process that keeps the daemon up for as long as the caller's process lives. */
#ifndef SPVCACHE_CLI_RUN_KEEPER_H
#define SPVCACHE_CLI_RUN_KEEPER_H

#include "clients/lib/attempt.h"

/*
 * True once the daemon answers. Else `failure` says why, within a few seconds, and the keeper goes
 * on trying. The keeper is no child of the caller, which may go on to exec().
 */
bool keeper_start(Attempt *failure);

#endif
