/* The requests that list a user's entries, fetch their originals, or remove some of them. */
#ifndef SPVCACHE_DAEMON_ENTRIES_H
#define SPVCACHE_DAEMON_ENTRIES_H

#include "daemon/handlers/request.h"

enum { ENTRIES_MAX_PAGE_BYTES = 2 * PROTOCOL_MAX_OPTIONS };

void handle_entries_list(const Request *request, Response *response);
void handle_entries_remove(const Request *request, Response *response);
bool handle_entries_original(const Request *request);

#endif
