/* One request whose reply is one frame. */
#ifndef SPVCACHE_LIB_QUESTION_H
#define SPVCACHE_LIB_QUESTION_H

#include "clients/lib/attempt.h"
#include "protocol/protocol.h"

enum { QUESTION_ID = 1 };

typedef struct Question {
    ProtocolBytes head; /* the start of a frame whose id is QUESTION_ID */
    ProtocolBytes rest; /* may be empty */
    ProtocolType reply;
    const char *ability; /* what a daemon that does not know the request is "too old to" do */
} Question;

typedef struct Answer {
    void *body; /* the caller frees it; NULL after a failure */
    size_t size;
    ProtocolError refusal; /* after a failure, the daemon's code, if it gave one */
} Answer;

bool question_ask(SpvcacheClient *client, const Question *question, Answer *answer,
                  Attempt *attempt);

#endif
