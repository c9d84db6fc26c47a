/* The escapes are those of SLIP (RFC 1055), which add under 1% to compressed bytes. */
#include "tools/transfer/frames.h"

#include "protocol/wire.h"

#include <errno.h>
#include <libdeflate.h>
#include <string.h>
#include <unistd.h>

#define TAG "SPVX"

enum { DELIMITER = 0xc0, ESCAPE = 0xdb, ESCAPED_DELIMITER = 0xdc, ESCAPED_ESCAPE = 0xdd };
enum { TAG_SIZE = sizeof TAG - 1, HEAD_SIZE = TAG_SIZE + 4, CHECKSUM_SIZE = 4 };

/* ---- Writing ---- */

static void add_escaped(ByteList *out, const uint8_t *bytes, size_t size)
{
    uint8_t *at = byte_list_extend(out, 2 * size);
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == DELIMITER || bytes[i] == ESCAPE) {
            *at++ = ESCAPE;
            *at++ = bytes[i] == ESCAPE ? ESCAPED_ESCAPE : ESCAPED_DELIMITER;
        } else {
            *at++ = bytes[i];
        }
    }
    out->size = (size_t)(at - out->data);
}

void frames_encode(ByteList *out, uint32_t version, ProtocolBytes body)
{
    uint8_t around[HEAD_SIZE + CHECKSUM_SIZE];
    uint8_t *at = around;
    wire_put_bytes(&at, (ProtocolBytes){TAG, TAG_SIZE});
    wire_put(&at, version, 4);
    uint32_t checksum = libdeflate_crc32(0, around, HEAD_SIZE);
    wire_put(&at, libdeflate_crc32(checksum, body.data, body.size), CHECKSUM_SIZE);

    *byte_list_extend(out, 1) = DELIMITER;
    add_escaped(out, around, HEAD_SIZE);
    add_escaped(out, body.data, body.size);
    add_escaped(out, around + HEAD_SIZE, CHECKSUM_SIZE);
    *byte_list_extend(out, 1) = DELIMITER;
}

/* ---- Reading ---- */

/* The number of bytes at hand; 0 at the end, or -1. */
static ssize_t fill(FrameScan *scan)
{
    if (scan->taken < scan->filled)
        return (ssize_t)(scan->filled - scan->taken);
    ssize_t count = 0;
    do
        count = read(scan->fd, scan->block, sizeof scan->block);
    while (count < 0 && errno == EINTR);
    scan->taken = 0;
    scan->filled = count > 0 ? (size_t)count : 0;
    return count;
}

/* What has been gathered so far, and whether it can still become a frame. */
typedef struct Gathering {
    bool plausible;
    bool escaping;
} Gathering;

static void add_unescaped(ByteList *frame, Gathering *state, const uint8_t *bytes, size_t size)
{
    uint8_t *at = byte_list_extend(frame, size);
    for (size_t i = 0; i < size; i++) {
        if (state->escaping) {
            state->plausible &= bytes[i] == ESCAPED_ESCAPE || bytes[i] == ESCAPED_DELIMITER;
            *at++ = bytes[i] == ESCAPED_ESCAPE ? ESCAPE : DELIMITER;
        } else if (bytes[i] != ESCAPE) {
            *at++ = bytes[i];
        }
        state->escaping = !state->escaping && bytes[i] == ESCAPE;
    }
    frame->size = (size_t)(at - frame->data);
    state->plausible &= frame->size <= FRAMES_MAX_SIZE &&
                        (frame->size < TAG_SIZE || memcmp(frame->data, TAG, TAG_SIZE) == 0);
}

static bool check(const ByteList *frame, FoundFrame *found)
{
    if (frame->size < HEAD_SIZE + CHECKSUM_SIZE)
        return false;
    WireReader reader = wire_reader((ProtocolBytes){frame->data, frame->size});
    wire_take(&reader, TAG_SIZE);
    found->version = (uint32_t)wire_get(&reader, 4);
    found->body = wire_take(&reader, reader.left - CHECKSUM_SIZE);
    return wire_get(&reader, CHECKSUM_SIZE) ==
           libdeflate_crc32(0, frame->data, frame->size - CHECKSUM_SIZE);
}

static void advance(FrameScan *scan, size_t size, bool onto_delimiter)
{
    scan->taken += size + onto_delimiter;
    scan->offset += size + onto_delimiter;
    scan->after_delimiter = onto_delimiter;
}

/* Takes the bytes up to the next delimiter, and that. Gives up early on what is no frame. */
static FrameStep gather(FrameScan *scan, FoundFrame *found)
{
    Gathering state = {.plausible = scan->after_delimiter};
    scan->frame.size = 0;
    found->start = scan->offset - scan->after_delimiter;
    for (ssize_t available; (available = fill(scan)) != 0;) {
        if (available < 0)
            return FRAME_ERROR;
        const uint8_t *bytes = scan->block + scan->taken;
        const uint8_t *delimiter = memchr(bytes, DELIMITER, (size_t)available);
        size_t size = delimiter ? (size_t)(delimiter - bytes) : (size_t)available;
        if (state.plausible)
            add_unescaped(&scan->frame, &state, bytes, size);
        advance(scan, size, delimiter != NULL);
        found->end = scan->offset;
        if (!state.plausible)
            return FRAME_DAMAGED;
        if (delimiter)
            return !state.escaping && check(&scan->frame, found) ? FRAME_WHOLE : FRAME_DAMAGED;
    }
    return FRAME_DAMAGED;
}

FrameStep frames_next(FrameScan *scan, FoundFrame *found)
{
    for (ssize_t available; (available = fill(scan)) != 0; advance(scan, 0, true)) {
        if (available < 0)
            return FRAME_ERROR;
        if (scan->block[scan->taken] != DELIMITER)
            return gather(scan, found);
    }
    return FRAME_NONE;
}

bool frames_start_here(int fd)
{
    uint8_t start[1 + TAG_SIZE];
    return read(fd, start, sizeof start) == sizeof start && start[0] == DELIMITER &&
           memcmp(start + 1, TAG, TAG_SIZE) == 0;
}
