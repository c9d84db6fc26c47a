/* Writes an export file in one pass, holding one module and its entries at a time. */
#ifndef SPVCACHE_TOOLS_TRANSFER_WRITER_H
#define SPVCACHE_TOOLS_TRANSFER_WRITER_H

#include "tools/transfer/records.h"

/* Returns 0 or an errno value. */
typedef int ByteSink(void *context, const void *bytes, size_t size);

/* Callers may read the first five. It takes the folders out of all names and notes. */
typedef struct TransferWriter {
    int error; /* the sink's first; nothing is written after it */
    uint64_t bytes;
    RecordCount written;
    uint64_t modules;
    uint64_t module_bytes; /* unpacked */
    ByteSink *sink;
    void *context;
    uint32_t module_size; /* this and the next two are of the latest module */
    ByteList packed;
    ByteList entries;
    ByteList body;
    ByteList unsent;
} TransferWriter;

TransferWriter writer_begin(ByteSink *sink, void *context);

void writer_add_denial(TransferWriter *writer, const ProtocolHash *hash, ProtocolBytes note);

/*
 * `packed` is a module of `size` bytes in PACKING_SMALL. The entries that follow are its own, in
 * any order. With none it is left out.
 */
void writer_add_module(TransferWriter *writer, ProtocolBytes packed, uint32_t size);
void writer_add_entry(TransferWriter *writer, const RecordEntry *entry);

/* One block of a game's recording. */
void writer_add_pipelines(TransferWriter *writer, uint32_t steam_id, ProtocolBytes game,
                          ProtocolBytes block);

/* Frees the writer's memory. A file that is not `complete` gets no end, so readers find it cut. */
void writer_end(TransferWriter *writer, bool complete);

#endif
