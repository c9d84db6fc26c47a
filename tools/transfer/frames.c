/* The escapes are those of SLIP (RFC 1055), which add under 1% to compressed bytes. */
#include "tools/transfer/frames.h"

#include "protocol/wire.h"

#include <errno.h>
#include <libdeflate.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define TAG "SPVX"

enum { DELIMITER = 0xc0, ESCAPE = 0xdb, ESCAPED_DELIMITER = 0xdc, ESCAPED_ESCAPE = 0xdd };
enum { TAG_SIZE = sizeof TAG - 1, HEAD_SIZE = TAG_SIZE + 4, CHECKSUM_SIZE = 4 };

/* The first such byte from `start` on, or `end`. */
static const uint8_t *find(const uint8_t *start, const uint8_t *end, uint8_t byte)
{
    const uint8_t *found = start < end ? memchr(start, byte, (size_t)(end - start)) : NULL;
    return found ? found : end;
}

/* ---- Writing ---- */

static void add_escaped(ByteList *out, const uint8_t *bytes, size_t size)
{
    const uint8_t *end = bytes + size;
    const uint8_t *delimiter = find(bytes, end, DELIMITER);
    const uint8_t *escape = find(bytes, end, ESCAPE);
    for (const uint8_t *special; (special = MIN(delimiter, escape)) < end; bytes = special + 1) {
        byte_list_append(out, bytes, (size_t)(special - bytes));
        byte_list_append(
            out, (uint8_t[]){ESCAPE, special == escape ? ESCAPED_ESCAPE : ESCAPED_DELIMITER}, 2);
        if (special == escape)
            escape = find(special + 1, end, ESCAPE);
        else
            delimiter = find(special + 1, end, DELIMITER);
    }
    byte_list_append(out, bytes, (size_t)(end - bytes));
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
    for (const uint8_t *end = bytes + size; bytes < end;) {
        if (state->escaping) {
            state->plausible &= *bytes == ESCAPED_ESCAPE || *bytes == ESCAPED_DELIMITER;
            *byte_list_extend(frame, 1) = *bytes++ == ESCAPED_ESCAPE ? ESCAPE : DELIMITER;
        }
        const uint8_t *escape = find(bytes, end, ESCAPE);
        byte_list_append(frame, bytes, (size_t)(escape - bytes));
        state->escaping = escape < end;
        bytes = escape + state->escaping;
    }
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
