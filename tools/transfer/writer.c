/* A module is written as the cache has packed it, so an export compresses nothing. */
#include "tools/transfer/writer.h"

#include "protocol/wire.h"
#include "tools/common/alloc.h"
#include "tools/transfer/privacy.h"

#include <stdlib.h>
#include <string.h>

enum { WRITE_SIZE = 256 << 10 };

static void drain(TransferWriter *writer)
{
    if (writer->error == 0)
        writer->error = writer->sink(writer->context, writer->unsent.data, writer->unsent.size);
    writer->bytes += writer->unsent.size;
    writer->unsent.size = 0;
}

static void add_sized(ByteList *list, ProtocolBytes bytes, size_t width)
{
    uint8_t *at = byte_list_extend(list, width + bytes.size);
    wire_put_sized(&at, bytes, width);
}

static void add_entry(ByteList *list, const RecordEntry *entry)
{
    add_sized(list, entry->application, 1);
    add_sized(list, entry->options, 4);
}

static void begin_record(TransferWriter *writer, RecordKind kind, uint32_t module_size)
{
    writer->body.size = 0;
    uint8_t *at = byte_list_extend(&writer->body, RECORD_HEAD_SIZE);
    wire_put(&at, kind, 1);
    wire_put(&at, writer->written.entries, 8);
    wire_put(&at, writer->written.denials, 8);
    wire_put(&at, module_size, 4);
}

static void end_record(TransferWriter *writer)
{
    frames_encode(&writer->unsent, RECORDS_VERSION,
                  (ProtocolBytes){writer->body.data, writer->body.size});
    if (writer->unsent.size >= WRITE_SIZE)
        drain(writer);
}

/* Writes one record of the latest module. Returns how many of the entries it has taken. */
static size_t put_entries(TransferWriter *writer, const RecordEntry *entries, size_t count)
{
    ByteList *body = &writer->body;
    begin_record(writer, RECORD_MODULE, writer->module_size);
    add_sized(body, (ProtocolBytes){writer->packed.data, writer->packed.size}, 4);
    size_t limit = body->size + RECORD_MAX_LIST;
    size_t taken = 0;
    for (; taken < count && taken < RECORD_MAX_ENTRIES; taken++) {
        size_t size_before = body->size;
        add_entry(body, &entries[taken]);
        if (body->size > limit) {
            body->size = size_before;
            break;
        }
    }
    end_record(writer);
    writer->written.entries += taken;
    return taken;
}

/* A module's entries all differ in their options. */
static int compare_entries(const void *left, const void *right)
{
    ProtocolBytes a = ((const RecordEntry *)left)->options;
    ProtocolBytes b = ((const RecordEntry *)right)->options;
    return a.size != b.size ? (a.size > b.size) - (a.size < b.size)
                            : memcmp(a.data, b.data, a.size);
}

/* The entries are sorted, so that caches with the same contents give the same file. */
static void put_module(TransferWriter *writer)
{
    RecordEntry *entries = NULL;
    size_t count = 0;
    ProtocolBytes rest = {writer->entries.data, writer->entries.size};
    for (RecordEntry entry; rest.size > 0 && record_next_entry(&rest, &entry);) {
        entries = alloc_room(entries, count, sizeof entry);
        entries[count++] = entry;
    }
    if (count == 0)
        return;
    qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t next = 0; next < count;)
        next += put_entries(writer, entries + next, count - next);
    free(entries);
    writer->entries.size = 0;
    writer->modules++;
    writer->module_bytes += writer->module_size;
}

TransferWriter writer_begin(ByteSink *sink, void *context)
{
    TransferWriter writer = {.sink = sink, .context = context};
    begin_record(&writer, RECORD_START, 0);
    end_record(&writer);
    return writer;
}

void writer_add_denial(TransferWriter *writer, const ProtocolHash *hash, ProtocolBytes note)
{
    char room[PROTOCOL_MAX_TEXT + 1];
    note = privacy_strip_folders(note, room);
    begin_record(writer, RECORD_DENIAL, 0);
    uint8_t *at = byte_list_extend(&writer->body, sizeof *hash + note.size);
    wire_put_bytes(&at, (ProtocolBytes){hash, sizeof *hash});
    wire_put_bytes(&at, note);
    end_record(writer);
    writer->written.denials++;
}

void writer_add_module(TransferWriter *writer, ProtocolBytes packed, uint32_t size)
{
    put_module(writer);
    writer->module_size = size;
    writer->packed.size = 0;
    uint8_t *at = byte_list_extend(&writer->packed, packed.size);
    wire_put_bytes(&at, packed);
}

void writer_add_entry(TransferWriter *writer, const RecordEntry *entry)
{
    char room[PROTOCOL_MAX_TEXT + 1];
    add_entry(&writer->entries,
              &(RecordEntry){privacy_strip_folders(entry->application, room), entry->options});
}

void writer_add_pipelines(TransferWriter *writer, uint32_t steam_id, ProtocolBytes game,
                          ProtocolBytes block)
{
    put_module(writer);
    begin_record(writer, RECORD_PIPELINES, 0);
    uint8_t *at = byte_list_extend(&writer->body, 4);
    wire_put(&at, steam_id, 4);
    char room[PROTOCOL_MAX_TEXT + 1];
    add_sized(&writer->body, privacy_strip_folders(game, room), 1);
    byte_list_append(&writer->body, block.data, block.size);
    end_record(writer);
}

void writer_end(TransferWriter *writer, bool complete)
{
    put_module(writer);
    if (complete) {
        begin_record(writer, RECORD_END, 0);
        end_record(writer);
    }
    drain(writer);
    free(writer->packed.data);
    free(writer->entries.data);
    free(writer->body.data);
    free(writer->unsent.data);
}
