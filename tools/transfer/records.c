/* A right checksum shows only that a frame is as it was written, so each size is still checked. */
#include "tools/transfer/records.h"

#include "protocol/wire.h"
#include "tools/common/alloc.h"

#include <errno.h>
#include <libdeflate.h>
#include <stdlib.h>

/* Deflate's best: two bits for a match of 258 bytes. */
enum { MOST_EXPANSION = 1032 };

bool record_next_entry(ProtocolBytes *entries, RecordEntry *entry)
{
    WireReader reader = wire_reader(*entries);
    entry->application = wire_take_sized(&reader, 1);
    entry->options = wire_take_sized(&reader, 4);
    if (reader.overrun || entry->options.size > PROTOCOL_MAX_OPTIONS)
        return false;
    *entries = (ProtocolBytes){reader.at, reader.left};
    return true;
}

static bool read_module(WireReader content, Record *record)
{
    record->module = wire_take_sized(&content, 4);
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

static bool read_pipelines(WireReader content, Record *record)
{
    record->steam_id = (uint32_t)wire_get(&content, 4);
    record->game = wire_take_sized(&content, 1);
    record->block_state = block_read(wire_take(&content, content.left), &record->block);
    return !content.overrun && record->block_state != BLOCK_DAMAGED;
}

/* Version 1 deflates the whole content, which has `size` bytes. */
static bool inflate_content(RecordDecoder *decoder, ProtocolBytes stored, size_t size,
                            Record *record)
{
    if (size > RECORD_MAX_CONTENT || size / MOST_EXPANSION > stored.size)
        return false;
    if (!decoder->inflater)
        decoder->inflater = alloc_checked(libdeflate_alloc_decompressor());
    record->content = alloc_array(size, 1);
    record->content_size = size;
    size_t used = 0;
    return libdeflate_deflate_decompress_ex(decoder->inflater, stored.data, stored.size,
                                            record->content, size, &used,
                                            NULL) == LIBDEFLATE_SUCCESS &&
           used == stored.size;
}

/* Version 2 packs only the module, which has `size` bytes. The content comes out as in version 1.
 */
static bool unpack_content(RecordDecoder *decoder, ProtocolBytes stored, size_t size,
                           Record *record)
{
    WireReader reader = wire_reader(stored);
    StoreBytes module = {0};
    bool has_module = record->kind == RECORD_MODULE;
    if (has_module) {
        ProtocolBytes packed = wire_take_sized(&reader, 4);
        if (reader.overrun || size > PROTOCOL_MAX_MODULE)
            return false;
        int error = packer_unpack(&decoder->packer, PACKING_SMALL,
                                  (StoreBytes){packed.data, packed.size}, size, &module);
        alloc_checked(error == ENOMEM ? NULL : decoder);
        if (error != 0)
            return false;
    }
    record->content_size = (has_module ? 4 + size : 0) + reader.left;
    uint8_t *at = record->content = alloc_array(record->content_size, 1);
    if (has_module)
        wire_put_sized(&at, (ProtocolBytes){module.data, module.size}, 4);
    wire_put_bytes(&at, wire_take(&reader, reader.left));
    return module.size == size;
}

static bool read_content(Record *record)
{
    WireReader content = wire_reader((ProtocolBytes){record->content, record->content_size});
    if (record->kind == RECORD_PIPELINES)
        return read_pipelines(content, record);
    return (record->kind == RECORD_MODULE ? read_module : read_denial)(content, record);
}

bool record_decode(RecordDecoder *decoder, const FoundFrame *frame, Record *record)
{
    WireReader reader = wire_reader(frame->body);
    *record = (Record){.kind = (RecordKind)wire_get(&reader, 1)};
    record->before.entries = wire_get(&reader, 8);
    record->before.denials = wire_get(&reader, 8);
    size_t size = (size_t)wire_get(&reader, 4);
    if (reader.overrun || frame->version < RECORDS_DEFLATE_VERSION)
        return false;
    if (record->kind == RECORD_START || record->kind == RECORD_END)
        return size == 0 && reader.left == 0;
    bool is_deflated = frame->version == RECORDS_DEFLATE_VERSION;
    if (record->kind > (is_deflated ? RECORD_END : RECORD_PIPELINES))
        return false;
    if (record->kind == RECORD_MODULE && decoder->skips_modules)
        return true;
    ProtocolBytes stored = wire_take(&reader, reader.left);
    if ((is_deflated ? inflate_content : unpack_content)(decoder, stored, size, record) &&
        read_content(record))
        return true;
    free(record->content);
    record->content = NULL;
    return false;
}

void record_decoder_release(RecordDecoder *decoder)
{
    libdeflate_free_decompressor(decoder->inflater);
    packer_free(&decoder->packer);
}
