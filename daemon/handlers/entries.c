/* A page is one slice of the store's. The cursor is all the state, so a client that stops asking
 * leaves nothing behind. */
#include "daemon/handlers/handlers.h"

#include "protocol/entries.h"
#include "store/selection.h"

#include <assert.h>

/* A page ends with the entry that takes it past this. */
enum { ENOUGH_PAGE_BYTES = 256 << 10 };

static_assert(sizeof(StorePosition) <= PROTOCOL_MAX_CURSOR, "a cursor is a position");
static_assert((int)STORE_OPTIMIZED == PROTOCOL_OUTCOME_OPTIMIZED &&
                  (int)STORE_UNCHANGED == PROTOCOL_OUTCOME_UNCHANGED &&
                  (int)STORE_FALLBACK == PROTOCOL_OUTCOME_FALLBACK &&
                  (int)STORE_CRASHED == PROTOCOL_OUTCOME_CRASHED &&
                  (int)STORE_DENIED == PROTOCOL_OUTCOME_FAILED,
              "outcomes are sent as they are stored");

/* The selection points into `wire`. */
static ProtocolError read_selection(const Request *request, ProtocolEntriesRequest *wire,
                                    StoreSelection *selection)
{
    ProtocolError error = protocol_decode_entries_request(request->body, wire);
    if (error) {
        return error;
    }
    const ProtocolSelection *asked = &wire->selection;
    bool bad_cursor = wire->cursor.size != 0 && wire->cursor.size != sizeof(StorePosition);
    /* Removing everything has a request of its own, so no slip here can come to that. */
    if (bad_cursor || (request->type == PROTOCOL_ENTRIES_REMOVE && !asked->filters)) {
        return PROTOCOL_MALFORMED;
    }
    *selection = (StoreSelection){
        .owner = request->owner,
        .hash = asked->filters & PROTOCOL_BY_HASH ? &asked->hash : NULL,
        .application =
            asked->filters & PROTOCOL_BY_APPLICATION ? asked->application : (StoreBytes){0},
        .used_before = asked->filters & PROTOCOL_BY_LAST_USE ? asked->used_before : UINT64_MAX,
        .with_originals = request->type == PROTOCOL_ENTRIES_EXPORT,
    };
    memcpy(&selection->position, wire->cursor.data, wire->cursor.size);
    return PROTOCOL_OK;
}

typedef struct Page {
    Buffer *body;
    ProtocolTicket last_ticket;
} Page;

static bool add_entry(void *context, const StoreEntry *stored)
{
    Page *page = context;
    const StoreResult *result = &stored->result;
    ProtocolEntry entry = {
        .hash = stored->key.hash,
        .ticket = stored->key.ticket,
        .outcome = (uint8_t)result->outcome,
        .flags = (stored->current ? PROTOCOL_ENTRY_CURRENT : 0) |
                 (stored->warmed ? PROTOCOL_ENTRY_WARMED : 0) |
                 (stored->denied ? PROTOCOL_ENTRY_DENIED : 0),
        .module_size = (uint32_t)stored->key.module.size,
        .output_size = (uint32_t)result->code.size,
        .made = stored->created,
        .last_used = stored->last_used,
        .optimizer_version = stored->optimizer_version,
        .optimizer_nanoseconds = result->optimizer_nanoseconds,
        .reason = result->reason,
        .application = result->application,
        .options = stored->key.request,
    };
    /* Packing makes noise longer, and a page must fit in a frame. */
    if (!store_same_ticket(entry.ticket, page->last_ticket) &&
        stored->packed_module.size <= PROTOCOL_MAX_MODULE) {
        entry.packed_module = stored->packed_module;
    }
    page->last_ticket = entry.ticket;
    uint8_t *place = buffer_extend(page->body, protocol_entry_size(&entry));
    if (place) {
        protocol_encode_entry(place, &entry);
    }
    return place && buffer_size(page->body) < ENOUGH_PAGE_BYTES;
}

/* Puts the count and the cursor before the entries that the response has. */
static void finish_page(const StoreSelection *selection, Response *response)
{
    size_t entries_size = buffer_size(&response->body);
    ProtocolPage page = {
        .count = (uint32_t)selection->count,
        .cursor = {&selection->position, selection->ended ? 0 : sizeof selection->position},
    };
    uint8_t frame[PROTOCOL_SMALL_BUFFER];
    size_t size = protocol_encode_page(frame, 0, &page) - PROTOCOL_HEADER_SIZE;
    if (buffer_extend(&response->body, size)) {
        memmove(response->body.data + size, response->body.data, entries_size);
        memcpy(response->body.data, frame + PROTOCOL_HEADER_SIZE, size);
    }
}

void handle_entries_page(const Request *request, Response *response)
{
    Page page = {.body = &response->body};
    ProtocolEntriesRequest wire;
    StoreSelection selection;
    ProtocolError error = read_selection(request, &wire, &selection);
    if (error) {
        response_fail(response, error, NULL);
    } else if (request->type == PROTOCOL_ENTRIES_REMOVE
                   ? store_remove(request->store, &selection)
                   : store_list_slice(request->store, &selection, add_entry, &page)) {
        finish_page(&selection, response);
    } else {
        response_fail(response, PROTOCOL_FAILED, selection.message);
    }
}

void handle_entries_original(const Request *request, Response *response)
{
    const StoreTicket *ticket = request->body.data;
    StoreBytes module;
    if (request->body.size != sizeof *ticket) {
        response_fail(response, PROTOCOL_MALFORMED, NULL);
    } else if (store_get_original(request->store, request->owner, *ticket, &module)) {
        buffer_append(&response->body, module.data, module.size);
    } else {
        response_fail(response, PROTOCOL_NOT_FOUND, "the cache has no such original");
    }
}
