/* Each record is compressed alone, so that damage to one costs no other. */
#include "tools/transfer/writer.h"

#include "base/alloc.h"
#include "protocol/wire.h"

#include <libdeflate.h>
#include <stdlib.h>

enum { COMPRESSION_LEVEL = 6 };

static void drain(TransferWriter *writer)
{
    if (writer->error == 0)
        writer->error = writer->sink(writer->context, writer->unsent.data, writer->unsent.size);
    writer->bytes += writer->unsent.size;
    writer->unsent.size = 0;
}

static void put_record(TransferWriter *writer, RecordKind kind, ProtocolBytes content)
{
    size_t room = libdeflate_deflate_compress_bound(writer->deflater, content.size);
    writer->body.size = 0;
    uint8_t *at = byte_list_extend(&writer->body, RECORD_HEAD_SIZE + room);
    wire_put(&at, kind, 1);
    wire_put(&at, writer->written.entries, 8);
    wire_put(&at, writer->written.denials, 8);
    wire_put(&at, content.size, 4);
    if (content.size > 0)
        at += libdeflate_deflate_compress(writer->deflater, content.data, content.size, at, room);
    frames_encode(&writer->unsent, RECORDS_VERSION,
                  (ProtocolBytes){writer->body.data, (size_t)(at - writer->body.data)});
    if (writer->unsent.size >= FRAMES_BLOCK_SIZE)
        drain(writer);
}

/* The module stays, for further entries. */
static void put_entries(TransferWriter *writer)
{
    if (writer->entry_count > 0)
        put_record(writer, RECORD_MODULE,
                   (ProtocolBytes){writer->content.data, writer->content.size});
    writer->written.entries += writer->entry_count;
    writer->entry_count = 0;
    writer->content.size = writer->list_start;
}

static void add_sized(ByteList *list, ProtocolBytes bytes, size_t width)
{
    uint8_t *at = byte_list_extend(list, width + bytes.size);
    wire_put(&at, bytes.size, width);
    wire_put_bytes(&at, bytes);
}

TransferWriter writer_begin(ByteSink *sink, void *context)
{
    TransferWriter writer = {
        .sink = sink,
        .context = context,
        .deflater = alloc_checked(libdeflate_alloc_compressor(COMPRESSION_LEVEL)),
    };
    put_record(&writer, RECORD_START, (ProtocolBytes){0});
    return writer;
}

void writer_add_denial(TransferWriter *writer, const ProtocolHash *hash, ProtocolBytes note)
{
    uint8_t content[sizeof *hash + PROTOCOL_MAX_TEXT];
    uint8_t *at = content;
    wire_put_bytes(&at, (ProtocolBytes){hash, sizeof *hash});
    wire_put_bytes(&at, wire_short_text(note));
    put_record(writer, RECORD_DENIAL, (ProtocolBytes){content, (size_t)(at - content)});
    writer->written.denials++;
}

void writer_add_module(TransferWriter *writer, ProtocolBytes module)
{
    put_entries(writer);
    writer->content.size = 0;
    add_sized(&writer->content, module, 4);
    writer->list_start = writer->content.size;
}

void writer_add_entry(TransferWriter *writer, const RecordEntry *entry)
{
    ProtocolBytes application = wire_short_text(entry->application);
    size_t size = 1 + application.size + 4 + entry->options.size;
    if (writer->entry_count == RECORD_MAX_ENTRIES ||
        writer->content.size - writer->list_start + size > RECORD_MAX_LIST)
        put_entries(writer);
    add_sized(&writer->content, application, 1);
    add_sized(&writer->content, entry->options, 4);
    writer->entry_count++;
}

void writer_end(TransferWriter *writer, bool complete)
{
    put_entries(writer);
    if (complete)
        put_record(writer, RECORD_END, (ProtocolBytes){0});
    drain(writer);
    libdeflate_free_compressor(writer->deflater);
    free(writer->content.data);
    free(writer->body.data);
    free(writer->unsent.data);
}
