/* The header of the file of totals. */
#include "protocol/totals.h"

#include "protocol/wire.h"

#define MAGIC "SPVCSTAT"

enum { VERSION = 1 };

/* FNV-1a, since this folder has libc alone and the file is small. */
uint64_t totals_checksum(ProtocolBytes statistics)
{
    const uint8_t *bytes = statistics.data;
    uint64_t sum = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < statistics.size; i++) {
        sum = (sum ^ bytes[i]) * UINT64_C(0x100000001b3);
    }
    return sum;
}

void totals_encode_header(uint8_t out[TOTALS_HEADER_SIZE], ProtocolBytes statistics)
{
    wire_put_bytes(&out, protocol_text(MAGIC));
    wire_put(&out, VERSION, 4);
    wire_put(&out, totals_checksum(statistics), 8);
}

TotalsVerdict totals_decode(ProtocolBytes file, ProtocolBytes *statistics)
{
    *statistics = (ProtocolBytes){0};
    WireReader reader = wire_reader(file);
    bool is_ours = protocol_is_text(wire_take(&reader, sizeof MAGIC - 1), MAGIC);
    uint64_t version = wire_get(&reader, 4);
    if (is_ours && version > VERSION) {
        return TOTALS_NEWER;
    }
    uint64_t checksum = wire_get(&reader, 8);
    ProtocolBytes rest = wire_take(&reader, reader.left);
    if (!is_ours || version != VERSION || reader.overrun || checksum != totals_checksum(rest)) {
        return TOTALS_DAMAGED;
    }
    *statistics = rest;
    return TOTALS_WHOLE;
}
