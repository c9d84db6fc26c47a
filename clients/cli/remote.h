/* Processes modules through the daemon, which is started if need be. */
#ifndef SPVCACHE_CLI_REMOTE_H
#define SPVCACHE_CLI_REMOTE_H

#include "clients/cli/command.h"

#include <stdint.h>

/* `flags` are SpvcacheRequestFlag bits. $SPVCACHE_TIMEOUT_MS overrides the time for a module. */
ExitStatus remote_run(const Options *options, uint64_t flags, uint32_t timeout_ms);

#endif
