/* The request handlers. table.c says which gets which type, and on which thread. */
#ifndef SPVCACHE_DAEMON_HANDLERS_H
#define SPVCACHE_DAEMON_HANDLERS_H

#include "daemon/context.h"

#include <stdio.h>

/* Off the loop, a handler may use only `store`, `owner` and `body`. */
typedef struct Request {
    Context *context;
    Client *client;
    ProtocolType type;
    uint32_t id;
    Store *store;
    uint32_t owner; /* the client's uid */
    ProtocolBytes body;
} Request;

/* It starts as zeros, which is a reply with an empty body. */
typedef struct Response {
    Buffer body; /* if it is incomplete, the reply is an error */
    ProtocolError error;
    char message[STORE_MESSAGE_SIZE]; /* of the error; if empty, that has its own text */
} Response;

/* `message` may be NULL. */
static inline void response_fail(Response *response, ProtocolError error, const char *message)
{
    response->error = error;
    snprintf(response->message, sizeof response->message, "%s", message ? message : "");
}

/* table.c */
/* Replies, now or later. False, with nothing done, if the request has to wait for room. */
bool dispatch_request(Context *context, Client *client, const Frame *frame);

/* optimize.c */
bool handle_optimize(const Request *request);

/* control.c */
bool handle_stop(const Request *request);
bool handle_turn(const Request *request);
void handle_clear(const Request *request, Response *response);
void handle_flush(const Request *request, Response *response);
/* After one of the last two: if it has failed, gives the response the store's account of why. */
void explain_store_failure(const Request *request, Response *response);
/* Tells those who asked for a stop that it is done. */
void confirm_stop(Context *context);

/* statistics.c */
void handle_stats(const Request *request, Response *response);
void handle_totals(const Request *request, Response *response);
bool handle_zero(const Request *request);
/* After a flush: the state of the cache, and what tells a warm-up how it has fared. */
void report_flush(const Request *request, Response *response);

/* denials.c */
void handle_denial(const Request *request, Response *response); /* add, remove or get */
void handle_deny_list(const Request *request, Response *response);
/* For a denied module that came with its bytes: keeps them, if the list has only its hash. */
void offer_denied_original(Context *context, const StoreKey *key, ProtocolBytes application);

/* entries.c */
enum { ENTRIES_MAX_PAGE_BYTES = 2 * PROTOCOL_MAX_OPTIONS };
void handle_entries_page(const Request *request, Response *response); /* list, export or remove */
void handle_entries_original(const Request *request, Response *response);

#endif
