/* Reads the whole records of an export file in one pass, and tells what lies between them. */
#ifndef SPVCACHE_TOOLS_TRANSFER_READER_H
#define SPVCACHE_TOOLS_TRANSFER_READER_H

#include "tools/transfer/records.h"

typedef struct Loss {
    uint64_t offset;
    uint64_t bytes; /* that are damaged; 0 if some are only missing */
    RecordCount count;
    bool cut; /* the file's end is gone, so nobody knows how much it had */
} Loss;

/* Start with the first two and `scan.fd` set. The descriptor stays the caller's. */
typedef struct TransferReader {
    void (*visit)(void *context, const Loss *loss); /* may be NULL */
    void *context;
    char *failure; /* why reading had to stop, or NULL */
    RecordDecoder decoder;
    bool recognized;
    bool awaits_end;
    RecordCount expected;
    uint64_t sound_until; /* the end of the last whole record */
    FrameScan scan;
} TransferReader;

/* The next record with content. False at the end or after a failure; do not call it again then. */
bool reader_next(TransferReader *reader, Record *record);

void reader_release(TransferReader *reader);

#endif
