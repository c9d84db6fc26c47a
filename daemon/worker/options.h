/* The one place where a request's options become the optimizer's. */
#ifndef SPVCACHE_DAEMON_OPTIONS_H
#define SPVCACHE_DAEMON_OPTIONS_H

#include "passes/optimize.h"
#include "protocol/protocol.h"

/*
 * `options` points into `encoded`, and into memory that the next call reuses. False, naming the
 * option, if the optimizer cannot honour it.
 */
bool options_for_optimizer(ProtocolBytes encoded, OptimizeOptions *options,
                           char error[OPTIMIZE_REASON_SIZE]);

#endif
