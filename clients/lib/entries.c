/* Goes through the pages of a listing or a removal. */
#include "clients/lib/entries.h"

#include "clients/lib/control.h"

#include <stdlib.h>
#include <string.h>

static bool same_bytes(ProtocolBytes a, ProtocolBytes b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

bool entries_ask_page(SpvcacheClient *client, ProtocolType type,
                      const ProtocolEntriesRequest *request, EntriesPage *page, Attempt *attempt)
{
    ProtocolHeader header = {.type = type, .id = CONTROL_ID};
    uint8_t frame[PROTOCOL_SMALL_BUFFER];
    ControlRequest asked = {{frame, protocol_encode_entries_request(frame, header, request)},
                            .reply = PROTOCOL_ENTRIES};
    *attempt = attempt_begin(attempt->timeout_ms);
    ControlReply reply;
    bool answered = control_ask(client, &asked, &reply, attempt);
    *page = (EntriesPage){.body = reply.body};
    if (!answered)
        return false;
    /* A cursor that stays where it is would lead round for ever. */
    bool is_sound = protocol_decode_page((ProtocolBytes){reply.body, reply.size}, &page->page) &&
                    !(request->cursor.size > 0 && same_bytes(page->page.cursor, request->cursor));
    return is_sound || attempt_bad_reply(attempt);
}

typedef struct Paging {
    ProtocolType type;
    const ProtocolSelection *selection;
    EntryVisitor *visit; /* NULL for a removal */
    void *context;
    uint64_t count;
} Paging;

/* False for bad entries. Leaves the page without a cursor if the visitor has had enough. */
static bool take_page(Paging *paging, ProtocolPage *page)
{
    paging->count += page->count;
    for (ProtocolEntry entry; paging->visit && protocol_next_entry(&page->entries, &entry);) {
        if (!paging->visit(paging->context, &entry)) {
            page->cursor.size = 0;
            return true;
        }
    }
    return page->entries.size == 0;
}

static bool ask_for_pages(SpvcacheClient *client, Paging *paging, Attempt *attempt)
{
    EntriesPage last = {0};
    bool taken = false;
    do {
        ProtocolEntriesRequest request = {*paging->selection, last.page.cursor};
        EntriesPage next;
        taken = entries_ask_page(client, paging->type, &request, &next, attempt) &&
                (take_page(paging, &next.page) || attempt_bad_reply(attempt));
        free(last.body);
        last = next;
    } while (taken && last.page.cursor.size > 0);
    free(last.body);
    return taken;
}

bool entries_ask_list(SpvcacheClient *client, const ProtocolSelection *selection,
                      EntryVisitor *visit, void *context, Attempt *attempt)
{
    Paging paging = {PROTOCOL_ENTRIES_LIST, selection, .visit = visit, .context = context};
    return ask_for_pages(client, &paging, attempt);
}

bool entries_ask_removal(SpvcacheClient *client, const ProtocolSelection *selection,
                         uint64_t *removed, Attempt *attempt)
{
    Paging paging = {PROTOCOL_ENTRIES_REMOVE, .selection = selection};
    bool done = ask_for_pages(client, &paging, attempt);
    *removed = paging.count;
    return done;
}
