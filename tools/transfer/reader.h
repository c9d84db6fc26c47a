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

typedef void LossVisitor(void *context, const Loss *loss);

typedef struct TransferReader TransferReader;

/* The descriptor stays the caller's. */
TransferReader *reader_open(int fd, LossVisitor *visit, void *context);
void reader_close(TransferReader *reader);

/* The next module or denial. False at the end, or after a failure; do not call it again then. */
bool reader_next(TransferReader *reader, Record *record);

/* Why reading had to stop, or NULL. */
const char *reader_failure(const TransferReader *reader);

#endif
