/* Finds the sound blocks of a recording's file, in their order. */
#ifndef SPVCACHE_TOOLS_RECORDINGS_SCAN_H
#define SPVCACHE_TOOLS_RECORDINGS_SCAN_H

#include "tools/recordings/block.h"

typedef enum ScanDepth { SCAN_DIRECTORIES, SCAN_CONTENT } ScanDepth;

/* Callers may read all but the last. */
typedef struct BlockScan {
    int fd;
    ScanDepth depth;
    uint64_t offset; /* the end of the latest sound block */
    uint64_t end;    /* of the file, when the scan began */
    /* A last block that is cut short does not count, since it may be being written. */
    uint64_t damaged_bytes;
    bool is_newer; /* it stopped at a block of a later version */
    int error;
    ByteList bytes;
} BlockScan;

/* With a negative `fd` there are no blocks. */
BlockScan scan_begin(int fd, uint64_t offset, ScanDepth depth);

/* The block lasts until the next call. At the end this is false, and has freed the scan. */
bool scan_next(BlockScan *scan, Block *block);

/* Reads a whole block that a scan has found, into `bytes`. False if it is no longer sound. */
bool scan_read_block(int fd, uint64_t offset, size_t size, ByteList *bytes, Block *block);

#endif
