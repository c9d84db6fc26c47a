/* The requests that look after the daemon and its cache. */
#ifndef SPVCACHE_DAEMON_CONTROL_H
#define SPVCACHE_DAEMON_CONTROL_H

#include "daemon/handlers/request.h"

/* Only adds to the context's stop requests: a stop may close any client, so it has to wait until no
 * frame is in use. */
bool handle_stop(const Request *request);
/* Tells those who asked for a stop that it is done. */
void control_confirm_stop(Context *context);

bool handle_turn(const Request *request);

void handle_clear(const Request *request, Response *response);
void handle_flush(const Request *request, Response *response);
/* On the loop: if one of those two has failed, gives the response the store's account of why. */
void control_explain_failure(const Request *request, Response *response);

#endif
