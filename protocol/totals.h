/* A user's totals on disk: a header, and the reply to PROTOCOL_TOTALS. See docs/formats.md. */
#ifndef SPVCACHE_PROTOCOL_TOTALS_H
#define SPVCACHE_PROTOCOL_TOTALS_H

#include "protocol/protocol.h"

#include <inttypes.h>

/* In the cache folder; a format for the uid. */
#define TOTALS_FILE_NAME "stats-%" PRIu32

enum { TOTALS_HEADER_SIZE = 20, TOTALS_MAX_SIZE = 1 << 20 };

typedef enum TotalsVerdict { TOTALS_WHOLE, TOTALS_DAMAGED, TOTALS_NEWER } TotalsVerdict;

uint64_t totals_checksum(ProtocolBytes statistics);
void totals_encode_header(uint8_t out[TOTALS_HEADER_SIZE], ProtocolBytes statistics);

/* Unless the file is whole, `statistics` is left empty. */
TotalsVerdict totals_decode(ProtocolBytes file, ProtocolBytes *statistics);

#endif
