/* A page is one slice of the store's. The cursor is all the state, so a client that stops asking
 * leaves nothing behind. */
#include "daemon/handlers/handlers.h"

#include "daemon/handlers/tickets.h"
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

/* The selection points to `hash` and into the request. */
static ProtocolError read_selection(const Request *request, bool needs_filter,
                                    StoreSelection *selection, StoreHash *hash)
{
    ProtocolEntriesRequest wire;
    ProtocolError error = protocol_decode_entries_request(request->body, &wire);
    if (error) {
        return error;
    }
    const ProtocolSelection *asked = &wire.selection;
    bool bad_cursor = wire.cursor.size != 0 && wire.cursor.size != sizeof(StorePosition);
    if (bad_cursor || (needs_filter && !asked->filters)) {
        return PROTOCOL_MALFORMED;
    }
    *selection = (StoreSelection){
        .owner = request->owner,
        .used_before = asked->filters & PROTOCOL_BY_LAST_USE ? asked->used_before : UINT64_MAX,
    };
    if (asked->filters & PROTOCOL_BY_HASH) {
        selection->hash = memcpy(hash, &asked->hash, sizeof *hash);
    }
    if (asked->filters & PROTOCOL_BY_APPLICATION) {
        selection->application = (StoreBytes){asked->application.data, asked->application.size};
    }
    memcpy(&selection->position, wire.cursor.data, wire.cursor.size);
    return PROTOCOL_OK;
}

typedef struct Page {
    Response *response;
    ProtocolTicket last_ticket;
} Page;

static bool add_entry(void *context, const StoreEntry *stored)
{
    Page *page = context;
    Response *response = page->response;
    const StoreResult *result = &stored->result;
    ProtocolEntry entry = {
        .ticket = ticket_for_client(stored->key.ticket),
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
        .reason = {result->reason.data, result->reason.size},
        .application = {result->application.data, result->application.size},
        .options = {stored->key.request.data, stored->key.request.size},
    };
    memcpy(&entry.hash, &stored->key.hash, sizeof entry.hash);
    /* Packing makes noise longer, and a page must fit in a frame. */
    if (memcmp(&entry.ticket, &page->last_ticket, sizeof entry.ticket) != 0 &&
        stored->packed_module.size <= PROTOCOL_MAX_MODULE) {
        entry.packed_module =
            (ProtocolBytes){stored->packed_module.data, stored->packed_module.size};
    }
    page->last_ticket = entry.ticket;
    uint8_t *place = response_extend(response, protocol_entry_size(&entry));
    if (place) {
        protocol_encode_entry(place, &entry);
    }
    return place && buffer_size(&response->body) < ENOUGH_PAGE_BYTES;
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
    if (response_extend(response, size)) {
        memmove(response->body.data + size, response->body.data, entries_size);
        memcpy(response->body.data, frame + PROTOCOL_HEADER_SIZE, size);
    }
}

static void make_page(const Request *request, ProtocolType type, Response *response)
{
    bool removes = type == PROTOCOL_ENTRIES_REMOVE;
    Page page = {.response = response};
    StoreSelection selection;
    StoreHash hash;
    /* Removing everything has a request of its own, so no slip here can come to that. */
    ProtocolError error = read_selection(request, removes, &selection, &hash);
    if (error) {
        response_fail(response, error, NULL);
        return;
    }
    selection.with_originals = type == PROTOCOL_ENTRIES_EXPORT;
    if (removes ? store_remove(request->store, &selection)
                : store_list_slice(request->store, &selection, add_entry, &page)) {
        finish_page(&selection, response);
    } else {
        response_fail(response, PROTOCOL_FAILED, selection.message);
    }
}

void handle_entries_list(const Request *request, Response *response)
{
    make_page(request, PROTOCOL_ENTRIES_LIST, response);
}

void handle_entries_export(const Request *request, Response *response)
{
    make_page(request, PROTOCOL_ENTRIES_EXPORT, response);
}

void handle_entries_remove(const Request *request, Response *response)
{
    make_page(request, PROTOCOL_ENTRIES_REMOVE, response);
}

bool handle_entries_original(const Request *request)
{
    Client *client = request->client;
    ProtocolTicket ticket;
    if (request->body.size != sizeof ticket) {
        client_send_error(client, request->id, PROTOCOL_MALFORMED, NULL);
        return true;
    }
    memcpy(&ticket, request->body.data, sizeof ticket);
    StoreBytes module;
    if (store_get_original(request->store, request->owner, ticket_for_store(&ticket), &module)) {
        client_send(client, PROTOCOL_ORIGINAL, request->id,
                    (ProtocolBytes){module.data, module.size});
    } else {
        client_send_error(client, request->id, PROTOCOL_NOT_FOUND,
                          "the cache has no such original");
    }
    return true;
}
