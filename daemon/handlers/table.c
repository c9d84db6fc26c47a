/* The table of request handlers, and what all of them have in common. */
#include "daemon/handlers/handlers.h"

#include <stdlib.h>
#include <string.h>

typedef enum HandlerFlag {
    HAS_BODY = 1 << 0,   /* others refuse one: a narrowed clear must never clear everything */
    ONLY_READS = 1 << 1, /* so it is skipped if the client has left */
} HandlerFlag;

/* It has either `handle`, or a `reply` and one or both of `work` and `respond`. */
typedef struct Handler {
    unsigned flags; /* HandlerFlag bits */
    /* Sends its own reply, now or later. Returns as dispatch_request does. */
    bool (*handle)(const Request *request);

    ProtocolType reply;
    void (*work)(const Request *request, Response *response);    /* off the loop, so it may block */
    void (*respond)(const Request *request, Response *response); /* then, on the loop */
    size_t reply_bytes; /* what a large reply of `work` counts as until it is sent */
} Handler;

static const Handler handlers[] = {
    [PROTOCOL_OPTIMIZE] = {HAS_BODY, .handle = handle_optimize},
    [PROTOCOL_STOP] = {.handle = handle_stop},
    [PROTOCOL_TURN] = {.handle = handle_turn},
    [PROTOCOL_CLEAR] = {.reply = PROTOCOL_DONE, handle_clear, explain_store_failure},
    [PROTOCOL_FLUSH] = {.reply = PROTOCOL_STATISTICS, handle_flush, report_flush},
    [PROTOCOL_STATS] = {ONLY_READS, .reply = PROTOCOL_STATISTICS, .respond = handle_stats},
    [PROTOCOL_TOTALS] = {ONLY_READS, .reply = PROTOCOL_STATISTICS, .respond = handle_totals},
    [PROTOCOL_ZERO] = {.handle = handle_zero},
    [PROTOCOL_DENY_ADD] = {HAS_BODY, .reply = PROTOCOL_DONE, handle_denial},
    [PROTOCOL_DENY_REMOVE] = {HAS_BODY, .reply = PROTOCOL_DONE, handle_denial},
    [PROTOCOL_DENY_LIST] = {ONLY_READS, .reply = PROTOCOL_DENIALS, handle_deny_list,
                            .reply_bytes = PROTOCOL_MAX_MODULE},
    [PROTOCOL_DENY_GET] = {HAS_BODY | ONLY_READS, .reply = PROTOCOL_ORIGINAL, handle_denial,
                           .reply_bytes = PROTOCOL_MAX_MODULE},
    [PROTOCOL_ENTRIES_LIST] = {HAS_BODY | ONLY_READS, .reply = PROTOCOL_ENTRIES,
                               handle_entries_page, .reply_bytes = ENTRIES_MAX_PAGE_BYTES},
    [PROTOCOL_ENTRIES_EXPORT] = {HAS_BODY | ONLY_READS, .reply = PROTOCOL_ENTRIES,
                                 handle_entries_page, .reply_bytes = PROTOCOL_MAX_MODULE},
    [PROTOCOL_ENTRIES_REMOVE] = {HAS_BODY, .reply = PROTOCOL_ENTRIES, handle_entries_page,
                                 .reply_bytes = ENTRIES_MAX_PAGE_BYTES},
    [PROTOCOL_ENTRIES_ORIGINAL] = {HAS_BODY | ONLY_READS, .reply = PROTOCOL_ORIGINAL,
                                   .respond = handle_entries_original},
};

/* A request whose `work` is under way. */
typedef struct OffloadedRequest {
    Task task;
    const Handler *handler;
    Request request;
    Response response;
    PendingReply reply;
    uint8_t body[];
} OffloadedRequest;

static void respond(const Handler *handler, const Request *request, Response *response)
{
    if (handler->respond) {
        handler->respond(request, response);
    }
    if (response->body.incomplete) {
        client_send_out_of_memory(request->client, request->id);
    } else if (response->error) {
        const char *message = response->message[0] ? response->message : NULL;
        client_send_error(request->client, request->id, response->error, message);
    } else {
        client_send(request->client, handler->reply, request->id, buffer_bytes(&response->body));
    }
    buffer_free(&response->body);
}

static void work(void *data)
{
    OffloadedRequest *offloaded = data;
    offloaded->handler->work(&offloaded->request, &offloaded->response);
}

static void finish(void *data)
{
    OffloadedRequest *offloaded = data;
    respond(offloaded->handler, &offloaded->request, &offloaded->response);
    pending_reply_end(offloaded->reply);
    free(offloaded);
}

static bool offload_request(const Handler *handler, const Request *request)
{
    Offload *offload = &request->context->offload;
    size_t bytes = request->body.size + handler->reply_bytes;
    if (!pending_reply_has_room(request->client) || (bytes > 0 && !offload_has_room(offload))) {
        return false;
    }
    OffloadedRequest *offloaded = malloc(sizeof *offloaded + request->body.size);
    if (!offloaded) {
        client_send_out_of_memory(request->client, request->id);
        return true;
    }
    *offloaded = (OffloadedRequest){
        .task = {.work = work, .finish = finish, .data = offloaded, .bytes = bytes},
        .handler = handler,
        .request = *request,
        .reply = pending_reply_begin(request->client, request->id, bytes),
    };
    offloaded->request.body.data = memcpy(offloaded->body, request->body.data, request->body.size);
    offload_start(offload, &offloaded->task);
    return true;
}

/* NULL for a type, a flag or a body that this daemon does not have. */
static const Handler *find_handler(const ProtocolHeader *header)
{
    if (header->type >= sizeof handlers / sizeof *handlers || header->flags != 0) {
        return NULL;
    }
    const Handler *handler = &handlers[header->type];
    bool exists = handler->handle || handler->reply;
    return exists && (header->size == 0 || (handler->flags & HAS_BODY)) ? handler : NULL;
}

bool dispatch_request(Context *context, Client *client, const Frame *frame)
{
    const Handler *handler = find_handler(&frame->header);
    if (!handler) {
        client_send_error(client, frame->header.id, PROTOCOL_UNSUPPORTED, NULL);
        return true;
    }
    if ((handler->flags & ONLY_READS) && client->channel.stream.broken) {
        return true;
    }
    Request request = {.context = context,
                       .client = client,
                       .type = frame->header.type,
                       .id = frame->header.id,
                       .store = context->store,
                       .owner = client->user->uid,
                       .body = frame->body};
    if (handler->handle) {
        return handler->handle(&request);
    }
    if (handler->work) {
        return offload_request(handler, &request);
    }
    respond(handler, &request, &(Response){0});
    client_end_turn(client); /* such a reply costs far more than a hit */
    return true;
}
