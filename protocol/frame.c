/* Frame headers, errors and statistics. */
#include "protocol/wire.h"

enum { MAGIC = 0x43565053 /* "SPVC" */, STAT_NUMBER = 0, STAT_TEXT = 1, STAT_ROW = 2 };

ProtocolBytes protocol_text(const char *text)
{
    return (ProtocolBytes){text, text ? strlen(text) : 0};
}

bool protocol_is_text(ProtocolBytes bytes, const char *text)
{
    return bytes.size == strlen(text) && (bytes.size == 0 || !memcmp(bytes.data, text, bytes.size));
}

const char *protocol_error_text(ProtocolError error)
{
    switch (error) {
    case PROTOCOL_OK:
        return "no error";
    case PROTOCOL_BAD_MAGIC:
        return "not the spvcache protocol";
    case PROTOCOL_BAD_VERSION:
        return "unsupported protocol version";
    case PROTOCOL_TOO_LARGE:
        return "larger than the limit of 64 MiB for a module";
    case PROTOCOL_MALFORMED:
        return "malformed message";
    case PROTOCOL_UNSUPPORTED:
        return "a request, flag or option that this version does not have";
    case PROTOCOL_DENIED:
        return "not allowed for this user";
    case PROTOCOL_FAILED:
        return "the daemon could not carry out the request";
    case PROTOCOL_NOT_FOUND:
        return "not found";
    }
    return "unknown error";
}

void protocol_encode_header(uint8_t out[PROTOCOL_HEADER_SIZE], const ProtocolHeader *header)
{
    wire_put(&out, MAGIC, 4);
    wire_put(&out, PROTOCOL_VERSION, 1);
    wire_put(&out, header->type, 1);
    wire_put(&out, header->flags, 2);
    wire_put(&out, header->id, 4);
    wire_put(&out, header->size, 4);
}

ProtocolError protocol_decode_header(const uint8_t in[PROTOCOL_HEADER_SIZE], ProtocolHeader *header)
{
    WireReader reader = wire_reader((ProtocolBytes){in, PROTOCOL_HEADER_SIZE});
    uint64_t magic = wire_get(&reader, 4);
    uint64_t version = wire_get(&reader, 1);
    header->type = (uint8_t)wire_get(&reader, 1);
    header->flags = (uint16_t)wire_get(&reader, 2);
    header->id = (uint32_t)wire_get(&reader, 4);
    header->size = (uint32_t)wire_get(&reader, 4);
    if (magic != MAGIC) {
        return PROTOCOL_BAD_MAGIC;
    }
    if (version != PROTOCOL_VERSION) {
        return PROTOCOL_BAD_VERSION;
    }
    return header->size > PROTOCOL_MAX_BODY ? PROTOCOL_TOO_LARGE : PROTOCOL_OK;
}

size_t protocol_encode_error(uint8_t out[PROTOCOL_SMALL_BUFFER], uint32_t id, ProtocolError error,
                             const char *message)
{
    ProtocolBytes text = wire_short_text(protocol_text(message));
    ProtocolHeader header = {.type = PROTOCOL_ERROR, .id = id, .size = (uint32_t)(4 + text.size)};
    protocol_encode_header(out, &header);
    uint8_t *at = out + PROTOCOL_HEADER_SIZE;
    wire_put(&at, error, 4);
    wire_put_bytes(&at, text);
    return (size_t)(at - out);
}

bool protocol_decode_error(ProtocolBytes body, ProtocolError *error, ProtocolBytes *message)
{
    WireReader reader = wire_reader(body);
    *error = (ProtocolError)wire_get(&reader, 4);
    *message = wire_take(&reader, reader.left);
    return !reader.overrun;
}

static uint8_t *begin_stat(uint8_t *at, unsigned kind, ProtocolBytes name, size_t value_size)
{
    name = wire_short_text(name);
    wire_put(&at, kind, 2);
    wire_put(&at, name.size, 2);
    wire_put(&at, value_size, 4);
    wire_put_bytes(&at, name);
    return at;
}

size_t protocol_encode_stat(uint8_t out[PROTOCOL_SMALL_BUFFER], const ProtocolStat *stat)
{
    uint64_t number = htole64(stat->number);
    ProtocolBytes value =
        stat->is_text ? wire_short_text(stat->text) : (ProtocolBytes){&number, sizeof number};
    uint8_t *at = begin_stat(out, stat->is_text ? STAT_TEXT : STAT_NUMBER, stat->name, value.size);
    wire_put_bytes(&at, value);
    return (size_t)(at - out);
}

size_t protocol_encode_row(uint8_t out[PROTOCOL_SMALL_BUFFER], const char *table, size_t row_size)
{
    return (size_t)(begin_stat(out, STAT_ROW, protocol_text(table), row_size) - out);
}

bool protocol_next_stat(ProtocolBytes *body, ProtocolStat *stat)
{
    for (;;) {
        WireReader reader = wire_reader(*body);
        uint64_t kind = wire_get(&reader, 2);
        size_t name_size = (size_t)wire_get(&reader, 2);
        size_t value_size = (size_t)wire_get(&reader, 4);
        *stat = (ProtocolStat){.name = wire_take(&reader, name_size), .is_text = kind == STAT_TEXT};
        ProtocolBytes value = wire_take(&reader, value_size);
        if (reader.overrun || (kind == STAT_NUMBER && value_size != sizeof stat->number)) {
            return false;
        }
        *body = wire_take(&reader, reader.left);
        if (kind == STAT_TEXT) {
            stat->text = value;
            return true;
        }
        if (kind == STAT_ROW) {
            stat->row = value;
            return true;
        }
        if (kind == STAT_NUMBER) {
            reader = wire_reader(value);
            stat->number = wire_get(&reader, 8);
            return true;
        }
    }
}
