/* Writes an export file in one pass, holding one record at a time. */
#ifndef SPVCACHE_TOOLS_TRANSFER_WRITER_H
#define SPVCACHE_TOOLS_TRANSFER_WRITER_H

#include "tools/transfer/records.h"

/* Returns 0 or an errno value. */
typedef int ByteSink(void *context, const void *bytes, size_t size);

/* Callers may read the first three. */
typedef struct TransferWriter {
    int error; /* the sink's first; nothing is written after it */
    uint64_t bytes;
    RecordCount written;
    ByteSink *sink;
    void *context;
    struct libdeflate_compressor *deflater;
    ByteList content;   /* of the module's record that is being filled */
    size_t list_start;  /* where its entries begin */
    size_t entry_count; /* of those */
    ByteList body;
    ByteList unsent;
} TransferWriter;

TransferWriter writer_begin(ByteSink *sink, void *context);

void writer_add_denial(TransferWriter *writer, const ProtocolHash *hash, ProtocolBytes note);

/* The entries that follow are this module's. With none it is left out. */
void writer_add_module(TransferWriter *writer, ProtocolBytes module);
void writer_add_entry(TransferWriter *writer, const RecordEntry *entry);

/* Frees the writer's memory. A file that is not `complete` gets no end, so readers find it cut. */
void writer_end(TransferWriter *writer, bool complete);

#endif
