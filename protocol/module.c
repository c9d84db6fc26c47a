/*
 * The request for a module and its result. Both bodies open with the offset of their code, so a
 * later version can put more before the code without disturbing this one.
 */
#include "protocol/wire.h"

enum {
    REQUEST_FIXED_SIZE = 12 + PROTOCOL_TICKET_SIZE,
    RESULT_FIXED_SIZE = 21 + PROTOCOL_TICKET_SIZE,
    CODE_ALIGNMENT = 8,
    WARM_UP_SIZE = 8, /* more than any padding, so its absence shows */
    KNOWN_REQUEST_FLAGS = PROTOCOL_NO_WAIT | PROTOCOL_NO_CODE,
};

bool protocol_has_ticket(const ProtocolTicket *ticket)
{
    static const ProtocolTicket none;
    return memcmp(ticket, &none, sizeof none) != 0;
}

static size_t align_code(size_t offset)
{
    return (offset + CODE_ALIGNMENT - 1) / CODE_ALIGNMENT * CODE_ALIGNMENT;
}

/* Writes the header, the code's offset and the padding. Returns where the other fields go. */
static uint8_t *begin_frame(uint8_t *out, ProtocolHeader header, size_t offset, size_t code_size)
{
    header.size = (uint32_t)(offset + code_size);
    protocol_encode_header(out, &header);
    uint8_t *at = out + PROTOCOL_HEADER_SIZE;
    memset(at + offset - CODE_ALIGNMENT, 0, CODE_ALIGNMENT);
    wire_put(&at, offset, 4);
    return at;
}

size_t protocol_request_size(const ProtocolRequest *request)
{
    size_t variable = request->options.size + wire_short_text(request->application).size +
                      (request->warm_up ? WARM_UP_SIZE : 0);
    return PROTOCOL_HEADER_SIZE + align_code(REQUEST_FIXED_SIZE + variable);
}

void protocol_encode_request(uint8_t *out, uint32_t id, const ProtocolRequest *request)
{
    ProtocolBytes application = wire_short_text(request->application);
    size_t offset = protocol_request_size(request) - PROTOCOL_HEADER_SIZE;
    ProtocolHeader header = {.type = PROTOCOL_OPTIMIZE, .id = id};
    uint8_t *at = begin_frame(out, header, offset, request->code.size);
    wire_put(&at, request->flags, 1);
    wire_put(&at, request->priority, 1);
    wire_put(&at, application.size, 2);
    wire_put(&at, request->options.size, 4);
    wire_put_bytes(&at, (ProtocolBytes){&request->ticket, PROTOCOL_TICKET_SIZE});
    wire_put_bytes(&at, request->options);
    wire_put_bytes(&at, application);
    wire_put(&at, request->warm_up, request->warm_up ? WARM_UP_SIZE : 0);
}

ProtocolError protocol_decode_request(ProtocolBytes body, ProtocolRequest *request)
{
    WireReader reader = wire_split(body, &request->code);
    request->flags = (uint8_t)wire_get(&reader, 1);
    request->priority = (uint8_t)wire_get(&reader, 1);
    size_t application_size = (size_t)wire_get(&reader, 2);
    size_t options_size = (size_t)wire_get(&reader, 4);
    wire_copy(&reader, &request->ticket, PROTOCOL_TICKET_SIZE);
    request->options = wire_take(&reader, options_size);
    request->application = wire_short_text(wire_take(&reader, application_size));
    request->warm_up = reader.left >= WARM_UP_SIZE ? wire_get(&reader, WARM_UP_SIZE) : 0;
    if (reader.overrun || options_size > PROTOCOL_MAX_OPTIONS ||
        (request->code.size > 0 && protocol_has_ticket(&request->ticket))) {
        return PROTOCOL_MALFORMED;
    }
    if ((request->flags & ~KNOWN_REQUEST_FLAGS) || request->priority >= PROTOCOL_PRIORITY_COUNT) {
        return PROTOCOL_UNSUPPORTED;
    }
    return PROTOCOL_OK;
}

size_t protocol_encode_result(uint8_t out[PROTOCOL_SMALL_BUFFER], uint32_t id,
                              const ProtocolResult *result)
{
    ProtocolBytes reason = wire_short_text(result->reason);
    size_t offset = align_code(RESULT_FIXED_SIZE + reason.size);
    ProtocolHeader header = {.type = PROTOCOL_RESULT, .id = id};
    uint8_t *at = begin_frame(out, header, offset, result->code.size);
    wire_put(&at, result->status, 1);
    wire_put(&at, result->flags, 1);
    wire_put(&at, reason.size, 2);
    wire_put(&at, result->nanoseconds, 8);
    wire_put_bytes(&at, (ProtocolBytes){&result->ticket, PROTOCOL_TICKET_SIZE});
    wire_put(&at, result->output_size, 4);
    wire_put_bytes(&at, reason);
    wire_put(&at, result->reason_code, 1);
    return PROTOCOL_HEADER_SIZE + offset;
}

bool protocol_decode_result(ProtocolBytes body, ProtocolResult *result)
{
    WireReader reader = wire_split(body, &result->code);
    result->status = (uint8_t)wire_get(&reader, 1);
    result->flags = (uint8_t)wire_get(&reader, 1);
    size_t reason_size = (size_t)wire_get(&reader, 2);
    result->nanoseconds = wire_get(&reader, 8);
    wire_copy(&reader, &result->ticket, PROTOCOL_TICKET_SIZE);
    result->output_size = (uint32_t)wire_get(&reader, 4);
    result->reason = wire_take(&reader, reason_size);
    uint64_t reason_code = reader.left > 0 ? wire_get(&reader, 1) : REASON_NONE;
    result->reason_code = reason_code < REASON_COUNT ? (uint8_t)reason_code : REASON_OTHER;
    return !reader.overrun && (result->code.size == 0 || result->code.size == result->output_size);
}
