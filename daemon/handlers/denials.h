/* The requests about the deny list. */
#ifndef SPVCACHE_DAEMON_DENIALS_H
#define SPVCACHE_DAEMON_DENIALS_H

#include "daemon/handlers/request.h"

void handle_deny_add(const Request *request, Response *response);
void handle_deny_remove(const Request *request, Response *response);
void handle_deny_list(const Request *request, Response *response);
void handle_deny_get(const Request *request, Response *response);

/* For a denied module that came with its bytes: keeps them, if the list has only its hash. */
void denials_offer_original(Context *context, const StoreKey *key, ProtocolBytes application);

#endif
