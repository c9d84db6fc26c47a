/* Entries on the wire. Each structure opens with a size, so that it can gain fields. */
#include "protocol/entries.h"

#include "protocol/wire.h"

#include <assert.h>

enum {
    REQUEST_FIXED_SIZE = 17 + PROTOCOL_HASH_SIZE,
    PAGE_FIXED_SIZE = 9,
    ENTRY_FIXED_SIZE = 52 + PROTOCOL_HASH_SIZE + PROTOCOL_TICKET_SIZE,
    KNOWN_FILTERS = PROTOCOL_BY_HASH | PROTOCOL_BY_APPLICATION | PROTOCOL_BY_LAST_USE,
};

static_assert(PROTOCOL_HEADER_SIZE + REQUEST_FIXED_SIZE + PROTOCOL_MAX_TEXT + PROTOCOL_MAX_CURSOR <=
                  PROTOCOL_SMALL_BUFFER,
              "a request fits in a small buffer");

size_t protocol_encode_entries_request(uint8_t out[PROTOCOL_SMALL_BUFFER], ProtocolHeader header,
                                       const ProtocolEntriesRequest *request)
{
    const ProtocolSelection *selection = &request->selection;
    ProtocolBytes application = wire_short_text(selection->application);
    size_t offset = REQUEST_FIXED_SIZE + application.size;
    header.size = (uint32_t)(offset + request->cursor.size);
    protocol_encode_header(out, &header);
    uint8_t *at = out + PROTOCOL_HEADER_SIZE;
    wire_put(&at, offset, 4);
    wire_put(&at, selection->filters, 4);
    wire_put_bytes(&at, (ProtocolBytes){&selection->hash, PROTOCOL_HASH_SIZE});
    wire_put(&at, selection->used_before, 8);
    wire_put_sized(&at, application, 1);
    wire_put_bytes(&at, request->cursor);
    return (size_t)(at - out);
}

ProtocolError protocol_decode_entries_request(ProtocolBytes body, ProtocolEntriesRequest *request)
{
    ProtocolSelection *selection = &request->selection;
    WireReader reader = wire_split(body, &request->cursor);
    selection->filters = (uint32_t)wire_get(&reader, 4);
    wire_copy(&reader, &selection->hash, PROTOCOL_HASH_SIZE);
    selection->used_before = wire_get(&reader, 8);
    selection->application = wire_take_sized(&reader, 1);
    bool lacks_name =
        (selection->filters & PROTOCOL_BY_APPLICATION) && !selection->application.size;
    if (reader.overrun || lacks_name || request->cursor.size > PROTOCOL_MAX_CURSOR) {
        return PROTOCOL_MALFORMED;
    }
    /* To ignore a filter would be to remove more than was asked for. */
    return selection->filters & ~(uint32_t)KNOWN_FILTERS ? PROTOCOL_UNSUPPORTED : PROTOCOL_OK;
}

size_t protocol_encode_page(uint8_t out[PROTOCOL_SMALL_BUFFER], uint32_t id,
                            const ProtocolPage *page)
{
    size_t offset = PAGE_FIXED_SIZE + page->cursor.size;
    ProtocolHeader header = {
        .type = PROTOCOL_ENTRIES, .id = id, .size = (uint32_t)(offset + page->entries.size)};
    protocol_encode_header(out, &header);
    uint8_t *at = out + PROTOCOL_HEADER_SIZE;
    wire_put(&at, offset, 4);
    wire_put(&at, page->count, 4);
    wire_put_sized(&at, page->cursor, 1);
    return (size_t)(at - out);
}

bool protocol_decode_page(ProtocolBytes body, ProtocolPage *page)
{
    WireReader reader = wire_split(body, &page->entries);
    page->count = (uint32_t)wire_get(&reader, 4);
    page->cursor = wire_take_sized(&reader, 1);
    return !reader.overrun && page->cursor.size <= PROTOCOL_MAX_CURSOR;
}

size_t protocol_entry_size(const ProtocolEntry *entry)
{
    return ENTRY_FIXED_SIZE + wire_short_text(entry->reason).size +
           wire_short_text(entry->application).size + entry->options.size +
           entry->packed_module.size;
}

void protocol_encode_entry(uint8_t *out, const ProtocolEntry *entry)
{
    wire_put(&out, protocol_entry_size(entry), 4);
    wire_put_bytes(&out, (ProtocolBytes){&entry->hash, PROTOCOL_HASH_SIZE});
    wire_put_bytes(&out, (ProtocolBytes){&entry->ticket, PROTOCOL_TICKET_SIZE});
    wire_put(&out, entry->outcome, 1);
    wire_put(&out, entry->flags, 1);
    wire_put(&out, entry->module_size, 4);
    wire_put(&out, entry->output_size, 4);
    wire_put(&out, entry->made, 8);
    wire_put(&out, entry->last_used, 8);
    wire_put(&out, entry->optimizer_version, 8);
    wire_put(&out, entry->optimizer_nanoseconds, 8);
    wire_put_sized(&out, wire_short_text(entry->reason), 1);
    wire_put_sized(&out, wire_short_text(entry->application), 1);
    wire_put_sized(&out, entry->options, 4);
    wire_put_bytes(&out, entry->packed_module);
}

bool protocol_next_entry(ProtocolBytes *entries, ProtocolEntry *entry)
{
    ProtocolBytes rest;
    WireReader reader = wire_split(*entries, &rest);
    wire_copy(&reader, &entry->hash, PROTOCOL_HASH_SIZE);
    wire_copy(&reader, &entry->ticket, PROTOCOL_TICKET_SIZE);
    entry->outcome = (uint8_t)wire_get(&reader, 1);
    entry->flags = (uint8_t)wire_get(&reader, 1);
    entry->module_size = (uint32_t)wire_get(&reader, 4);
    entry->output_size = (uint32_t)wire_get(&reader, 4);
    entry->made = wire_get(&reader, 8);
    entry->last_used = wire_get(&reader, 8);
    entry->optimizer_version = wire_get(&reader, 8);
    entry->optimizer_nanoseconds = wire_get(&reader, 8);
    entry->reason = wire_take_sized(&reader, 1);
    entry->application = wire_take_sized(&reader, 1);
    entry->options = wire_take_sized(&reader, 4);
    entry->packed_module = wire_take(&reader, reader.left);
    if (!reader.overrun) {
        *entries = rest;
    }
    return !reader.overrun;
}
