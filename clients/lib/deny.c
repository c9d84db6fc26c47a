/* One request about the deny list, and its reply. */
#include "clients/lib/deny.h"

#include "clients/lib/client.h"
#include "clients/lib/exchange.h"

enum { REQUEST_ID = 1 };

typedef struct Question {
    ProtocolType type;
    const ProtocolDenyRequest *request;
    DenyReply *reply;
} Question;

static bool explain_refusal(const Frame *frame, Attempt *attempt)
{
    ProtocolError error = PROTOCOL_OK;
    ProtocolBytes message;
    if (frame->header.type != PROTOCOL_ERROR ||
        !protocol_decode_error(frame_body(frame), &error, &message) || message.size == 0)
        return exchange_refusal(frame, attempt);
    if (error == PROTOCOL_UNSUPPORTED)
        message = protocol_text("the running daemon is too old to have a deny list; "
                                "run 'spvcache stop' and try again");
    return attempt_fail(attempt, SPVCACHE_FAILED, 0, "%.*s", (int)message.size,
                        (const char *)message.data);
}

static bool receive(void *context, Frame *frame, Attempt *attempt)
{
    const Question *question = context;
    ProtocolType expected = question->type == PROTOCOL_DENY_LIST  ? PROTOCOL_DENIALS
                            : question->type == PROTOCOL_DENY_GET ? PROTOCOL_ORIGINAL
                                                                  : PROTOCOL_DONE;
    if (frame->header.type != expected || frame->header.id != REQUEST_ID ||
        (frame->header.flags & PROTOCOL_MORE))
        return explain_refusal(frame, attempt);
    *question->reply = (DenyReply){frame->body, frame->header.size};
    frame->body = NULL;
    return true;
}

static bool talk(void *context, Connection *connection, Attempt *attempt)
{
    const Question *question = context;
    const ProtocolDenyRequest *request = question->request;
    ProtocolHeader header = {.type = question->type, .id = REQUEST_ID};
    uint8_t head[PROTOCOL_SMALL_BUFFER];
    struct iovec pieces[2] = {{head, PROTOCOL_HEADER_SIZE}};
    if (request) {
        pieces[0].iov_len = protocol_encode_deny_request(head, header, request);
        pieces[1] = (struct iovec){(void *)request->code.data, request->code.size};
    } else {
        protocol_encode_header(head, &header);
    }
    Exchange exchange = {pieces, pieces[1].iov_len > 0 ? 2 : 1, .awaited = 1, .receive = receive,
                         .context = context};
    return exchange_run(&exchange, connection, attempt);
}

bool deny_ask(SpvcacheClient *client, ProtocolType type, const ProtocolDenyRequest *request,
              DenyReply *reply, Attempt *attempt)
{
    *reply = (DenyReply){0};
    return client_converse(client, talk, &(Question){type, request, reply}, attempt);
}
