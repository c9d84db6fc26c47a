/*
 * The outer layer of an export file, which every version keeps; docs/formats.md gives the bytes.
 *
 * A frame lies between two delimiters of its own, and a delimiter within it is escaped. So frames
 * are found without believing any length, and no content can pass for one.
 */
#ifndef SPVCACHE_TOOLS_TRANSFER_FRAMES_H
#define SPVCACHE_TOOLS_TRANSFER_FRAMES_H

#include "protocol/protocol.h"
#include "tools/common/byte_list.h"

enum { FRAMES_MAX_SIZE = 72 << 20, FRAMES_BLOCK_SIZE = 64 << 10 };

/* Adds a whole frame to `out`. */
void frames_encode(ByteList *out, uint32_t version, ProtocolBytes body);

/* Whether the next bytes of the input are those that every frame starts with. */
bool frames_start_here(int fd);

typedef enum FrameStep {
    FRAME_WHOLE,
    FRAME_DAMAGED, /* bytes that are no frame; a long run of them comes in several steps */
    FRAME_NONE,    /* the input has ended */
    FRAME_ERROR,   /* reading failed; see errno */
} FrameStep;

typedef struct FoundFrame {
    uint64_t start; /* offsets in the input */
    uint64_t end;
    uint32_t version;
    ProtocolBytes body; /* until the next step */
} FoundFrame;

/* Starts as zeros with `fd` set. Its owner frees `frame.data`. */
typedef struct FrameScan {
    int fd;
    uint64_t offset; /* of block[taken] in the input */
    bool after_delimiter;
    ByteList frame;
    size_t taken;
    size_t filled;
    uint8_t block[FRAMES_BLOCK_SIZE];
} FrameScan;

FrameStep frames_next(FrameScan *scan, FoundFrame *found);

#endif
