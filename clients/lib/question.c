/* Sends a question, and takes its answer or says why there is none. */
#include "clients/lib/question.h"

#include "clients/lib/client.h"
#include "clients/lib/exchange.h"

#include <stdlib.h>

typedef struct Asking {
    const Question *question;
    Answer *answer;
} Asking;

static bool explain_refusal(const Asking *asking, const Frame *frame, Attempt *attempt)
{
    ProtocolError *refusal = &asking->answer->refusal;
    ProtocolBytes message;
    if (frame->header.type != PROTOCOL_ERROR ||
        !protocol_decode_error(frame_body(frame), refusal, &message) || message.size == 0)
        return exchange_refusal(frame, attempt);
    if (*refusal == PROTOCOL_UNSUPPORTED)
        return attempt_fail(
            attempt, SPVCACHE_FAILED, 0,
            "the running daemon is too old to %s; run 'spvcache stop' and try again",
            asking->question->ability);
    return attempt_fail(attempt, SPVCACHE_FAILED, 0, "%.*s", (int)message.size,
                        (const char *)message.data);
}

static bool receive(void *context, Frame *frame, Attempt *attempt)
{
    const Asking *asking = context;
    if (frame->header.type != asking->question->reply || frame->header.id != QUESTION_ID ||
        (frame->header.flags & PROTOCOL_MORE))
        return explain_refusal(asking, frame, attempt);
    *asking->answer = (Answer){.body = frame->body, .size = frame->header.size};
    frame->body = NULL;
    return true;
}

static bool talk(void *context, Connection *connection, Attempt *attempt)
{
    const Asking *asking = context;
    const Question *question = asking->question;
    struct iovec pieces[] = {{(void *)question->head.data, question->head.size},
                             {(void *)question->rest.data, question->rest.size}};
    Exchange exchange = {pieces, question->rest.size > 0 ? 2 : 1, .awaited = 1, .receive = receive,
                         .context = context};
    if (exchange_run(&exchange, connection, attempt))
        return true;
    free(asking->answer->body); /* stray bytes followed it */
    asking->answer->body = NULL;
    asking->answer->size = 0;
    return false;
}

bool question_ask(SpvcacheClient *client, const Question *question, Answer *answer,
                  Attempt *attempt)
{
    *answer = (Answer){0};
    return client_converse(client, talk, &(Asking){question, answer}, attempt);
}
