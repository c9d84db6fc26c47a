/* The request handlers. table.c says which gets which type, and on which thread. */
#ifndef SPVCACHE_DAEMON_HANDLERS_H
#define SPVCACHE_DAEMON_HANDLERS_H

#include "daemon/context.h"

#include <stdio.h>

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
static inline void response_fail(Response *response, ProtocolError error, const char *message)
{
    response->error = error;
    snprintf(response->message, sizeof response->message, "%s", message ? message : "");
}

/* Makes the body longer, and returns the new bytes. Without memory, NULL and the response fails. */
static inline uint8_t *response_extend(Response *response, size_t size)
{
    uint8_t *added = buffer_extend(&response->body, size);
    if (!added) {
        response_fail(response, PROTOCOL_FAILED, "out of memory");
    }
    return added;
}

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
void handle_deny_add(const Request *request, Response *response);
void handle_deny_remove(const Request *request, Response *response);
void handle_deny_list(const Request *request, Response *response);
void handle_deny_get(const Request *request, Response *response);
/* For a denied module that came with its bytes: keeps them, if the list has only its hash. */
void offer_denied_original(Context *context, const StoreKey *key, ProtocolBytes application);

/* entries.c */
enum { ENTRIES_MAX_PAGE_BYTES = 2 * PROTOCOL_MAX_OPTIONS };
void handle_entries_list(const Request *request, Response *response);
void handle_entries_export(const Request *request, Response *response);
void handle_entries_remove(const Request *request, Response *response);
bool handle_entries_original(const Request *request);

#endif
