/* Cursors over little-endian bytes, shared by the encoders and decoders of this folder. */
#ifndef SPVCACHE_PROTOCOL_WIRE_H
#define SPVCACHE_PROTOCOL_WIRE_H

#include "protocol/protocol.h"

#include <endian.h>
#include <string.h>

/* Reading past the end yields zeros and sets `overrun`, so a decoder checks once, at its end. */
typedef struct WireReader {
    const uint8_t *at;
    size_t left;
    bool overrun;
} WireReader;

static inline WireReader wire_reader(ProtocolBytes bytes)
{
    return (WireReader){.at = bytes.data, .left = bytes.size};
}

static inline ProtocolBytes wire_take(WireReader *reader, size_t size)
{
    if (size > reader->left) {
        reader->overrun = true;
        return (ProtocolBytes){0};
    }
    ProtocolBytes bytes = {reader->at, size};
    if (size > 0) {
        reader->at += size;
        reader->left -= size;
    }
    return bytes;
}

static inline void wire_copy(WireReader *reader, void *out, size_t size)
{
    ProtocolBytes bytes = wire_take(reader, size);
    if (bytes.size > 0) {
        memcpy(out, bytes.data, size);
    }
}

static inline uint64_t wire_get(WireReader *reader, size_t width)
{
    uint64_t value = 0;
    wire_copy(reader, &value, width);
    return le64toh(value);
}

/* Bytes that follow their size, which is `width` bytes wide. */
static inline ProtocolBytes wire_take_sized(WireReader *reader, size_t width)
{
    return wire_take(reader, (size_t)wire_get(reader, width));
}

/* For bytes that open with the offset of their rest. Returns a reader of the fields between. */
static inline WireReader wire_split(ProtocolBytes bytes, ProtocolBytes *rest)
{
    WireReader reader = wire_reader(bytes);
    size_t offset = (size_t)wire_get(&reader, 4);
    WireReader fields = wire_reader(wire_take(&reader, offset - 4));
    *rest = wire_take(&reader, reader.left);
    return fields;
}

static inline void wire_put_bytes(uint8_t **at, ProtocolBytes bytes)
{
    if (bytes.size > 0) {
        memcpy(*at, bytes.data, bytes.size);
        *at += bytes.size;
    }
}

static inline void wire_put(uint8_t **at, uint64_t value, size_t width)
{
    value = htole64(value);
    wire_put_bytes(at, (ProtocolBytes){&value, width});
}

static inline void wire_put_sized(uint8_t **at, ProtocolBytes bytes, size_t width)
{
    wire_put(at, bytes.size, width);
    wire_put_bytes(at, bytes);
}

/* At most PROTOCOL_MAX_TEXT bytes of the text, not ending inside a UTF-8 character. */
static inline ProtocolBytes wire_short_text(ProtocolBytes text)
{
    if (text.size > PROTOCOL_MAX_TEXT) {
        const uint8_t *bytes = text.data;
        text.size = PROTOCOL_MAX_TEXT;
        while (text.size > PROTOCOL_MAX_TEXT - 3 && (bytes[text.size] & 0xc0) == 0x80) {
            text.size--;
        }
    }
    return text;
}

#endif
