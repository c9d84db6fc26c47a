/* What a handler is given, and what it gives back. table.c says which handler gets which type. */
#ifndef SPVCACHE_DAEMON_REQUEST_H
#define SPVCACHE_DAEMON_REQUEST_H

#include "daemon/context.h"

/* Off the loop, a handler may use only `store`, `owner` and `body`. */
typedef struct Request {
    Context *context;
    Client *client;
    uint32_t id;
    Store *store;
    uint32_t owner; /* the client's uid */
    ProtocolBytes body;
} Request;

/* It starts as zeros, which is a reply with an empty body. */
typedef struct Response {
    Buffer body;
    ProtocolError error;
    char message[STORE_MESSAGE_SIZE]; /* of the error; if empty, that has its own text */
} Response;

/* `message` may be NULL. */
void response_fail(Response *response, ProtocolError error, const char *message);
void response_out_of_memory(Response *response);
/* Makes the body longer, and returns the new bytes. NULL, with the response failed, if it cannot.
 */
uint8_t *response_extend(Response *response, size_t size);

#endif
