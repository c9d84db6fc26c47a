/* The request for a module. */
#ifndef SPVCACHE_DAEMON_OPTIMIZE_H
#define SPVCACHE_DAEMON_OPTIMIZE_H

#include "daemon/handlers/request.h"

bool handle_optimize(const Request *request);

#endif
