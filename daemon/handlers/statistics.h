/* The requests for statistics. */
#ifndef SPVCACHE_DAEMON_STATISTICS_H
#define SPVCACHE_DAEMON_STATISTICS_H

#include "daemon/handlers/request.h"

void handle_stats(const Request *request, Response *response);
void handle_totals(const Request *request, Response *response);
/* The state of the cache, and what tells a warm-up how it has fared; or why the flush failed. */
void statistics_after_flush(const Request *request, Response *response);
bool handle_zero(const Request *request);

#endif
