/* A page is one slice of the store's, which its writer does while the loop goes on. The cursor is
 * all the state, so a client that stops asking leaves nothing behind. */
#include "daemon/entries.h"

#include "daemon/server.h"
#include "daemon/tickets.h"
#include "protocol/entries.h"
#include "store/selection.h"

#include <assert.h>
#include <stdlib.h>

/* A page ends with the entry that takes it past the first. */
enum { ENOUGH_PAGE_BYTES = 256 << 10, MOST_PAGE_BYTES = 2 * PROTOCOL_MAX_OPTIONS };

static_assert(sizeof(StorePosition) <= PROTOCOL_MAX_CURSOR, "a cursor is a position");
static_assert((int)STORE_OPTIMIZED == PROTOCOL_OUTCOME_OPTIMIZED &&
                  (int)STORE_UNCHANGED == PROTOCOL_OUTCOME_UNCHANGED &&
                  (int)STORE_FALLBACK == PROTOCOL_OUTCOME_FALLBACK &&
                  (int)STORE_CRASHED == PROTOCOL_OUTCOME_CRASHED &&
                  (int)STORE_DENIED == PROTOCOL_OUTCOME_FAILED,
              "outcomes are sent as they are stored");

typedef struct Page {
    uv_work_t work;
    Server *server;
    Waiter *waiter;
    bool removes;
    StoreSelection selection; /* it points to the next two */
    StoreHash hash;
    char application[PROTOCOL_MAX_TEXT];
    Buffer entries;
    const char *failure;
} Page;

static bool add_entry(void *context, const StoreEntry *stored)
{
    Page *page = context;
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
    size_t size = protocol_entry_size(&entry);
    if (!buffer_reserve(&page->entries, size)) {
        page->failure = "out of memory";
        return false;
    }
    protocol_encode_entry(page->entries.data + page->entries.end, &entry);
    page->entries.end += size;
    return buffer_size(&page->entries) < ENOUGH_PAGE_BYTES;
}

static void make_page(uv_work_t *work)
{
    Page *page = work->data;
    Store *store = page->server->store;
    if (page->removes ? !store_remove_slice(store, &page->selection)
                      : !store_list_slice(store, &page->selection, add_entry, page)) {
        page->failure = page->selection.message;
    }
}

static void send_page(const Page *page, Connection *connection, uint32_t id)
{
    const StoreSelection *selection = &page->selection;
    ProtocolPage reply = {
        .count = (uint32_t)selection->count,
        .cursor = {&selection->position, selection->ended ? 0 : sizeof selection->position},
        .entries = {page->entries.data, buffer_size(&page->entries)},
    };
    uint8_t head[PROTOCOL_SMALL_BUFFER];
    size_t size = protocol_encode_page(head, id, &reply);
    stream_send_bytes(&connection->channel.stream, (ProtocolBytes){head, size}, reply.entries);
}

static void on_page_made(uv_work_t *work, int status)
{
    (void)status; /* it is never cancelled */
    Page *page = work->data;
    Waiter *waiter = page->waiter;
    if (page->failure) {
        connection_send_error(waiter->connection, waiter->id, PROTOCOL_FAILED, page->failure);
    } else {
        send_page(page, waiter->connection, waiter->id);
    }
    waiter_destroy(waiter);
    page->server->chores--;
    page->server->chore_bytes -= MOST_PAGE_BYTES;
    connection_wake_stalled(page->server);
    buffer_free(&page->entries);
    free(page);
}

static void select_for(Page *page, const ProtocolEntriesRequest *request)
{
    const ProtocolSelection *asked = &request->selection;
    StoreSelection *selection = &page->selection;
    selection->owner = page->waiter->connection->user->uid;
    selection->used_before =
        asked->filters & PROTOCOL_BY_LAST_USE ? asked->used_before : UINT64_MAX;
    if (asked->filters & PROTOCOL_BY_HASH) {
        selection->hash = memcpy(&page->hash, &asked->hash, sizeof page->hash);
    }
    if (asked->filters & PROTOCOL_BY_APPLICATION) {
        memcpy(page->application, asked->application.data, asked->application.size);
        selection->application = (StoreBytes){page->application, asked->application.size};
    }
    if (request->cursor.size > 0) {
        memcpy(&selection->position, request->cursor.data, sizeof selection->position);
    }
}

static ProtocolError read_request(const Frame *frame, ProtocolEntriesRequest *request)
{
    ProtocolError error = protocol_decode_entries_request(frame->body, request);
    if (error) {
        return error;
    }
    bool bad_cursor = request->cursor.size != 0 && request->cursor.size != sizeof(StorePosition);
    /* Removing everything has a request of its own, so no slip here can come to that. */
    bool removes_all = frame->header.type == PROTOCOL_ENTRIES_REMOVE && !request->selection.filters;
    return bad_cursor || removes_all ? PROTOCOL_MALFORMED : PROTOCOL_OK;
}

static void start_page(Connection *connection, const Frame *frame)
{
    uint32_t id = frame->header.id;
    ProtocolEntriesRequest request;
    ProtocolError error = read_request(frame, &request);
    Page *page = error ? NULL : malloc(sizeof *page);
    if (!page) {
        connection_send_error(connection, id, error ? error : PROTOCOL_FAILED,
                              error ? NULL : "out of memory");
        return;
    }
    Server *server = connection->server;
    *page = (Page){.work.data = page,
                   .server = server,
                   .waiter = waiter_create(connection, id, MOST_PAGE_BYTES),
                   .removes = frame->header.type == PROTOCOL_ENTRIES_REMOVE};
    if (!page->waiter) {
        free(page);
        return;
    }
    select_for(page, &request);
    server->chore_bytes += MOST_PAGE_BYTES;
    server->chores++;
    uv_queue_work(&server->loop, &page->work, make_page, on_page_made);
}

/* Like a hit, it goes straight from the store's pages. */
static void send_original(Connection *connection, const Frame *frame)
{
    uint32_t id = frame->header.id;
    ProtocolTicket ticket;
    if (frame->body.size != sizeof ticket) {
        connection_send_error(connection, id, PROTOCOL_MALFORMED, NULL);
        return;
    }
    memcpy(&ticket, frame->body.data, sizeof ticket);
    StoreParts module;
    if (!store_get_original(connection->server->store, connection->user->uid,
                            ticket_for_store(&ticket), &module)) {
        connection_send_error(connection, id, PROTOCOL_NOT_FOUND, "the cache has no such original");
        return;
    }
    uint8_t head[PROTOCOL_HEADER_SIZE];
    protocol_encode_header(
        head,
        &(ProtocolHeader){.type = PROTOCOL_ORIGINAL, .id = id, .size = (uint32_t)module.size});
    stream_send(&connection->channel.stream, (ProtocolBytes){head, sizeof head}, module);
    connection_end_turn(connection);
}

bool entries_handle(Connection *connection, const Frame *frame)
{
    if (connection->channel.stream.broken && frame->header.type != PROTOCOL_ENTRIES_REMOVE) {
        return true; /* nobody would get the reply, and many such would hold up a stop */
    }
    if (frame->header.type == PROTOCOL_ENTRIES_ORIGINAL) {
        send_original(connection, frame);
    } else if (connection->server->chore_bytes < SERVER_MAX_CHORE_BYTES) {
        start_page(connection, frame);
    } else {
        return false;
    }
    return true;
}
