/* The deny list on the wire. Each structure opens with a size, so that it can gain fields. */
#include "protocol/deny.h"

#include "protocol/wire.h"

#include <stdlib.h>

enum { REQUEST_FIXED_SIZE = 6 + PROTOCOL_HASH_SIZE, DENIAL_FIXED_SIZE = 23 + PROTOCOL_HASH_SIZE };

ProtocolHashText protocol_hash_text(const uint8_t bytes[PROTOCOL_HASH_SIZE])
{
    ProtocolHashText hex = {0};
    for (size_t i = 0; i < PROTOCOL_HASH_DIGITS; i++) {
        hex.text[i] = "0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 0xf];
    }
    return hex;
}

bool protocol_read_hash(const char *text, ProtocolHash *hash)
{
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (digits != PROTOCOL_HASH_DIGITS || text[digits] != '\0') {
        return false;
    }
    for (size_t i = 0; i < PROTOCOL_HASH_SIZE; i++) {
        hash->bytes[i] = (uint8_t)strtoul((char[]){text[2 * i], text[2 * i + 1], 0}, NULL, 16);
    }
    return true;
}

size_t protocol_encode_deny_request(uint8_t out[PROTOCOL_SMALL_BUFFER], ProtocolHeader header,
                                    const ProtocolDenyRequest *request)
{
    ProtocolBytes note = wire_short_text(request->note);
    size_t offset = REQUEST_FIXED_SIZE + note.size;
    header.size = (uint32_t)(offset + request->code.size);
    protocol_encode_header(out, &header);
    uint8_t *at = out + PROTOCOL_HEADER_SIZE;
    wire_put(&at, offset, 4);
    wire_put_bytes(&at, (ProtocolBytes){&request->hash, PROTOCOL_HASH_SIZE});
    wire_put(&at, note.size, 2);
    wire_put_bytes(&at, note);
    return PROTOCOL_HEADER_SIZE + offset;
}

bool protocol_decode_deny_request(ProtocolBytes body, ProtocolDenyRequest *request)
{
    WireReader reader = wire_split(body, &request->code);
    wire_copy(&reader, &request->hash, PROTOCOL_HASH_SIZE);
    request->note = wire_short_text(wire_take_sized(&reader, 2));
    return !reader.overrun && request->code.size <= PROTOCOL_MAX_MODULE;
}

size_t protocol_denial_size(const ProtocolDenial *denial)
{
    return DENIAL_FIXED_SIZE + wire_short_text(denial->text).size +
           wire_short_text(denial->application).size + denial->options.size;
}

void protocol_encode_denial(uint8_t *out, const ProtocolDenial *denial)
{
    wire_put(&out, protocol_denial_size(denial), 4);
    wire_put_bytes(&out, (ProtocolBytes){&denial->hash, PROTOCOL_HASH_SIZE});
    wire_put(&out, denial->kind, 1);
    wire_put(&out, denial->module_size, 4);
    wire_put(&out, denial->time, 8);
    wire_put_sized(&out, wire_short_text(denial->text), 1);
    wire_put_sized(&out, wire_short_text(denial->application), 1);
    wire_put_sized(&out, denial->options, 4);
}

bool protocol_next_denial(ProtocolBytes *body, ProtocolDenial *denial)
{
    ProtocolBytes rest;
    WireReader reader = wire_split(*body, &rest);
    wire_copy(&reader, &denial->hash, PROTOCOL_HASH_SIZE);
    denial->kind = (uint8_t)wire_get(&reader, 1);
    denial->module_size = (uint32_t)wire_get(&reader, 4);
    denial->time = wire_get(&reader, 8);
    denial->text = wire_take_sized(&reader, 1);
    denial->application = wire_take_sized(&reader, 1);
    denial->options = wire_take_sized(&reader, 4);
    if (!reader.overrun) {
        *body = rest;
    }
    return !reader.overrun;
}
