/* Hands each request to the handler of its type. */
#ifndef SPVCACHE_DAEMON_TABLE_H
#define SPVCACHE_DAEMON_TABLE_H

#include "daemon/context.h"

/* Replies, now or later. False, with nothing done, if the request has to wait for room. */
bool dispatch_request(Context *context, Client *client, const Frame *frame);

#endif
