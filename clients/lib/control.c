/* Sends one request, and takes its reply or says why there is none. */
#include "clients/lib/control.h"

#include "clients/lib/client.h"
#include "clients/lib/exchange.h"

#include <stdlib.h>

typedef struct Call {
    const ControlRequest *request;
    ControlReply *reply;
} Call;

static void discard_body(ControlReply *reply)
{
    free(reply->body);
    reply->body = NULL;
    reply->size = 0;
}

static bool receive(void *context, Frame *frame, Attempt *attempt)
{
    const Call *call = context;
    if (frame->header.type == call->request->reply && frame->header.id == CONTROL_ID) {
        *call->reply = (ControlReply){.body = frame->body, .size = frame->header.size};
        frame->body = NULL;
        return true;
    }
    ProtocolError *refusal = &call->reply->refusal;
    ProtocolBytes message;
    bool has_message = frame->header.type == PROTOCOL_ERROR &&
                       protocol_decode_error(frame_body(frame), refusal, &message) &&
                       message.size > 0;
    /* These two come with a whole sentence about the cache. */
    if (has_message && (*refusal == PROTOCOL_FAILED || *refusal == PROTOCOL_NOT_FOUND))
        return attempt_fail(attempt, SPVCACHE_FAILED, 0, "%.*s", (int)message.size,
                            (const char *)message.data);
    return exchange_refusal(frame, attempt);
}

static bool talk(void *context, Connection *connection, Attempt *attempt)
{
    const Call *call = context;
    const ControlRequest *request = call->request;
    struct iovec pieces[] = {{(void *)request->head.data, request->head.size},
                             {(void *)request->rest.data, request->rest.size}};
    Exchange exchange = {pieces, request->rest.size > 0 ? 2 : 1, .awaited = 1, .receive = receive,
                         .context = context};
    if (exchange_run(&exchange, connection, attempt))
        return true;
    discard_body(call->reply); /* if there was one, stray bytes followed it */
    return false;
}

bool control_ask(SpvcacheClient *client, const ControlRequest *request, ControlReply *reply,
                 Attempt *attempt)
{
    *reply = (ControlReply){0};
    return client_converse(client, talk, &(Call){request, reply}, attempt);
}

bool control_ask_empty(SpvcacheClient *client, ProtocolType type, ProtocolType reply_type,
                       ControlReply *reply, Attempt *attempt)
{
    uint8_t head[PROTOCOL_HEADER_SIZE];
    protocol_encode_header(head, &(ProtocolHeader){.type = type, .id = CONTROL_ID});
    ControlRequest request = {{head, sizeof head}, .reply = reply_type};
    return control_ask(client, &request, reply, attempt);
}

bool control_order(SpvcacheClient *client, ProtocolType type, Attempt *attempt)
{
    ControlReply reply;
    bool done = control_ask_empty(client, type, PROTOCOL_DONE, &reply, attempt);
    free(reply.body);
    return done;
}

/* False if the body is malformed. */
static bool visit_stats(const ControlReply *reply, StatVisitor *visit, void *context)
{
    ProtocolBytes body = {reply->body, reply->size};
    for (ProtocolStat stat; protocol_next_stat(&body, &stat);)
        if (visit)
            visit(context, &stat);
    return body.size == 0;
}

bool control_fetch_stats(SpvcacheClient *client, ProtocolType type, ControlReply *reply,
                         Attempt *attempt)
{
    if (!control_ask_empty(client, type, PROTOCOL_STATISTICS, reply, attempt))
        return false;
    if (visit_stats(reply, NULL, NULL))
        return true;
    discard_body(reply);
    return attempt_bad_reply(attempt);
}

bool control_stats(SpvcacheClient *client, StatVisitor *visit, void *context, Attempt *attempt)
{
    ControlReply reply;
    bool answered = control_fetch_stats(client, PROTOCOL_STATS, &reply, attempt);
    visit_stats(&reply, visit, context);
    free(reply.body);
    return answered;
}
