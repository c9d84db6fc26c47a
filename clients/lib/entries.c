/* Goes through the pages of a listing or a removal. */
#include "clients/lib/entries.h"

#include "clients/lib/question.h"

#include <stdlib.h>
#include <string.h>

typedef struct Paging {
    ProtocolType type;
    const char *ability;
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
    ProtocolHeader header = {.type = paging->type, .id = QUESTION_ID};
    uint8_t frame[PROTOCOL_SMALL_BUFFER];
    Question question = {.head.data = frame, .reply = PROTOCOL_ENTRIES, .ability = paging->ability};
    do {
        question.head.size = protocol_encode_entries_request(frame, header, &paging->request);
        *attempt = attempt_begin(attempt->timeout_ms);
        Answer answer;
        if (!question_ask(client, &question, &answer, attempt))
            return false;
        bool taken = take_page(paging, (ProtocolBytes){answer.body, answer.size});
        free(answer.body);
        if (!taken)
            return attempt_bad_reply(attempt);
    } while (paging->request.cursor.size > 0);
    return true;
}

bool entries_ask_list(SpvcacheClient *client, const ProtocolSelection *selection,
                      EntryVisitor *visit, void *context, Attempt *attempt)
{
    Paging paging = {PROTOCOL_ENTRIES_LIST, "list its entries", .request.selection = *selection,
                     .visit = visit, .context = context};
    return ask_for_pages(client, &paging, attempt);
}

bool entries_ask_removal(SpvcacheClient *client, const ProtocolSelection *selection,
                         uint64_t *removed, Attempt *attempt)
{
    Paging paging = {PROTOCOL_ENTRIES_REMOVE, "remove only some entries",
                     .request.selection = *selection};
    bool done = ask_for_pages(client, &paging, attempt);
    *removed = paging.count;
    return done;
}

bool entries_ask_original(SpvcacheClient *client, const ProtocolTicket *ticket, void **module,
                          size_t *size, Attempt *attempt)
{
    uint8_t head[PROTOCOL_HEADER_SIZE];
    protocol_encode_header(head, &(ProtocolHeader){.type = PROTOCOL_ENTRIES_ORIGINAL,
                                                   .id = QUESTION_ID,
                                                   .size = sizeof *ticket});
    Question question = {
        {head, sizeof head}, {ticket, sizeof *ticket}, PROTOCOL_ORIGINAL, "give out originals"};
    Answer answer;
    bool answered = question_ask(client, &question, &answer, attempt);
    *module = answer.body;
    *size = answer.size;
    return answered || answer.refusal == PROTOCOL_NOT_FOUND;
}
