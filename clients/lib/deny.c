/* One request about the deny list, and its reply. */
#include "clients/lib/deny.h"

bool deny_ask(SpvcacheClient *client, ProtocolType type, const ProtocolDenyRequest *request,
              ControlReply *reply, Attempt *attempt)
{
    if (type == PROTOCOL_DENY_LIST)
        return control_ask_empty(client, type, PROTOCOL_DENIALS, reply, attempt);
    uint8_t head[PROTOCOL_SMALL_BUFFER];
    ProtocolHeader header = {.type = type, .id = CONTROL_ID};
    ControlRequest encoded = {
        .head = {head, protocol_encode_deny_request(head, header, request)},
        .rest = request->code,
        .reply = type == PROTOCOL_DENY_GET ? PROTOCOL_ORIGINAL : PROTOCOL_DONE,
    };
    return control_ask(client, &encoded, reply, attempt);
}
