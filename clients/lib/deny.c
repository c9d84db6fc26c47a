/* One request about the deny list, and its reply. */
#include "clients/lib/deny.h"

#include "clients/lib/question.h"

bool deny_ask(SpvcacheClient *client, ProtocolType type, const ProtocolDenyRequest *request,
              DenyReply *reply, Attempt *attempt)
{
    ProtocolHeader header = {.type = type, .id = QUESTION_ID};
    uint8_t head[PROTOCOL_SMALL_BUFFER];
    Question question = {
        .head = {head, PROTOCOL_HEADER_SIZE},
        .reply = type == PROTOCOL_DENY_LIST  ? PROTOCOL_DENIALS
                 : type == PROTOCOL_DENY_GET ? PROTOCOL_ORIGINAL
                                             : PROTOCOL_DONE,
        .ability = "have a deny list",
    };
    if (request) {
        question.head.size = protocol_encode_deny_request(head, header, request);
        question.rest = request->code;
    } else {
        protocol_encode_header(head, &header);
    }
    Answer answer;
    bool answered = question_ask(client, &question, &answer, attempt);
    *reply = (DenyReply){answer.body, answer.size};
    return answered;
}
