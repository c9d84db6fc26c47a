/* Goes through the pages of a listing or a removal. */
#include "clients/lib/entries.h"

#include "clients/lib/control.h"

#include <stdlib.h>
#include <string.h>

typedef struct Paging {
    ProtocolType type;
    ProtocolEntriesRequest request;
    uint8_t cursor[PROTOCOL_MAX_CURSOR];
    EntryVisitor *visit; /* NULL for a removal */
    void *context;
    uint64_t count;
} Paging;

static bool same_bytes(ProtocolBytes a, ProtocolBytes b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

/* False for a bad body. Leaves the request without a cursor if no page is to follow. */
static bool take_page(Paging *paging, ProtocolBytes body)
{
    ProtocolPage page;
    ProtocolBytes *cursor = &paging->request.cursor;
    /* A cursor that stays where it is would lead round for ever. */
    if (!protocol_decode_page(body, &page) ||
        (cursor->size > 0 && same_bytes(page.cursor, *cursor)))
        return false;
    paging->count += page.count;
    *cursor = (ProtocolBytes){paging->cursor, page.cursor.size};
    memcpy(paging->cursor, page.cursor.data, page.cursor.size);
    for (ProtocolEntry entry; paging->visit && protocol_next_entry(&page.entries, &entry);) {
        if (!paging->visit(paging->context, &entry)) {
            cursor->size = 0;
            return true;
        }
    }
    return page.entries.size == 0;
}

static bool ask_for_pages(SpvcacheClient *client, Paging *paging, Attempt *attempt)
{
    ProtocolHeader header = {.type = paging->type, .id = CONTROL_ID};
    uint8_t frame[PROTOCOL_SMALL_BUFFER];
    ControlRequest request = {.head.data = frame, .reply = PROTOCOL_ENTRIES};
    do {
        request.head.size = protocol_encode_entries_request(frame, header, &paging->request);
        *attempt = attempt_begin(attempt->timeout_ms);
        ControlReply reply;
        if (!control_ask(client, &request, &reply, attempt))
            return false;
        bool taken = take_page(paging, (ProtocolBytes){reply.body, reply.size});
        free(reply.body);
        if (!taken)
            return attempt_bad_reply(attempt);
    } while (paging->request.cursor.size > 0);
    return true;
}

bool entries_ask_list(SpvcacheClient *client, const ProtocolSelection *selection,
                      EntryVisitor *visit, void *context, Attempt *attempt)
{
    Paging paging = {PROTOCOL_ENTRIES_LIST, .request.selection = *selection, .visit = visit,
                     .context = context};
    return ask_for_pages(client, &paging, attempt);
}

bool entries_ask_export(SpvcacheClient *client, EntryVisitor *visit, void *context,
                        Attempt *attempt)
{
    Paging paging = {PROTOCOL_ENTRIES_EXPORT, .visit = visit, .context = context};
    return ask_for_pages(client, &paging, attempt);
}

bool entries_ask_removal(SpvcacheClient *client, const ProtocolSelection *selection,
                         uint64_t *removed, Attempt *attempt)
{
    Paging paging = {PROTOCOL_ENTRIES_REMOVE, .request.selection = *selection};
    bool done = ask_for_pages(client, &paging, attempt);
    *removed = paging.count;
    return done;
}
