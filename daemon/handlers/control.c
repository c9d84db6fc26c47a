/* Stop, turns for background work, clear and flush. */
#include "daemon/handlers/handlers.h"

/* Only notes the request: a stop may close any client, so it waits until no frame is in use. */
bool handle_stop(const Request *request)
{
    Client *client = request->client;
    Buffer *stop_requests = &request->context->stop_requests;
    if (!user_runs_the_daemon(client->user)) {
        client_send_error(client, request->id, PROTOCOL_DENIED,
                          "only root can stop the system-wide daemon");
    } else if (!buffer_reserve(stop_requests, sizeof(PendingReply))) {
        client_send_out_of_memory(client, request->id);
    } else {
        PendingReply reply = pending_reply_begin(client, request->id, 0);
        buffer_append(stop_requests, &reply, sizeof reply);
    }
    return true;
}

void confirm_stop(Context *context)
{
    ProtocolBytes stop_requests = buffer_bytes(&context->stop_requests);
    const PendingReply *replies = stop_requests.data;
    for (size_t i = 0; replies && i < stop_requests.size / sizeof *replies; i++) {
        client_send(replies[i].client, PROTOCOL_DONE, replies[i].id, (ProtocolBytes){0});
        stream_flush(&replies[i].client->channel.stream);
    }
}

bool handle_turn(const Request *request)
{
    Throttle *throttle = &request->context->scheduler.throttle;
    if (throttle_must_wait(throttle)) {
        return false;
    }
    throttle_watch(throttle, request->client->pid);
    client_send(request->client, PROTOCOL_DONE, request->id, (ProtocolBytes){0});
    return true;
}

void handle_clear(const Request *request, Response *response)
{
    uint64_t removed;
    if (!store_clear(request->store, request->owner, &removed)) {
        response_fail(response, PROTOCOL_FAILED, NULL);
    }
}

void handle_flush(const Request *request, Response *response)
{
    if (!store_flush(request->store)) {
        response_fail(response, PROTOCOL_FAILED, NULL);
    }
}

void explain_store_failure(const Request *request, Response *response)
{
    if (response->error) {
        StoreStats store;
        store_stats(request->store, request->owner, &store);
        response_fail(response, response->error, store.problem);
    }
}
