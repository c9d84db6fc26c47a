/* A right checksum shows only that a frame is as it was written, so each size is still checked. */
#include "tools/transfer/records.h"

#include "base/alloc.h"
#include "protocol/wire.h"

#include <libdeflate.h>
#include <stdlib.h>

/* Deflate's best: two bits for a match of 258 bytes. */
enum { MOST_EXPANSION = 1032 };

bool record_next_entry(ProtocolBytes *entries, RecordEntry *entry)
{
    WireReader reader = wire_reader(*entries);
    entry->application = wire_take(&reader, (size_t)wire_get(&reader, 1));
    entry->options = wire_take(&reader, (size_t)wire_get(&reader, 4));
    if (reader.overrun || entry->options.size > PROTOCOL_MAX_OPTIONS)
        return false;
    *entries = (ProtocolBytes){reader.at, reader.left};
    return true;
}

static bool read_module(WireReader content, Record *record)
{
    record->module = wire_take(&content, (size_t)wire_get(&content, 4));
    ProtocolBytes rest = record->entries = wire_take(&content, content.left);
    for (RecordEntry entry; record_next_entry(&rest, &entry);)
        record->entry_count++;
    return !content.overrun && rest.size == 0 && record->module.size <= PROTOCOL_MAX_MODULE &&
           record->entries.size <= RECORD_MAX_LIST && record->entry_count > 0 &&
           record->entry_count <= RECORD_MAX_ENTRIES;
}

static bool read_denial(WireReader content, Record *record)
{
    wire_copy(&content, &record->hash, sizeof record->hash);
    record->note = wire_take(&content, content.left);
    return !content.overrun && record->note.size <= PROTOCOL_MAX_TEXT;
}

static bool read_content(ProtocolBytes packed, struct libdeflate_decompressor *inflater,
                         Record *record)
{
    size_t size = record->content_size;
    if (size > RECORD_MAX_CONTENT || size / MOST_EXPANSION > packed.size)
        return false;
    record->content = alloc_array(size, 1);
    WireReader content = wire_reader((ProtocolBytes){record->content, size});
    size_t used = 0;
    if (libdeflate_deflate_decompress_ex(inflater, packed.data, packed.size, record->content, size,
                                         &used, NULL) == LIBDEFLATE_SUCCESS &&
        used == packed.size &&
        (record->kind == RECORD_MODULE ? read_module : read_denial)(content, record))
        return true;
    free(record->content);
    record->content = NULL;
    return false;
}

bool record_decode(ProtocolBytes body, struct libdeflate_decompressor *inflater, Record *record)
{
    WireReader reader = wire_reader(body);
    *record = (Record){.kind = (RecordKind)wire_get(&reader, 1)};
    record->before.entries = wire_get(&reader, 8);
    record->before.denials = wire_get(&reader, 8);
    record->content_size = (size_t)wire_get(&reader, 4);
    if (reader.overrun)
        return false;
    if (record->kind == RECORD_MODULE || record->kind == RECORD_DENIAL)
        return read_content(wire_take(&reader, reader.left), inflater, record);
    return (record->kind == RECORD_START || record->kind == RECORD_END) &&
           record->content_size == 0 && reader.left == 0;
}
