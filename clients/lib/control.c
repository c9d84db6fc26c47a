/* Statistics, stopping and clearing. */
#include "clients/lib/control.h"

#include "clients/lib/client.h"
#include "clients/lib/exchange.h"

enum { REQUEST_ID = 1 };

typedef struct Control {
    ProtocolType request;
    ProtocolType reply;
    StatVisitor *visit;
    void *context;
} Control;

static bool receive(void *context, Frame *frame, Attempt *attempt)
{
    const Control *control = context;
    if (frame->header.type != control->reply || frame->header.id != REQUEST_ID)
        return exchange_refusal(frame, attempt);
    if (!control->visit)
        return true;
    ProtocolBytes body = frame_body(frame);
    for (ProtocolStat stat; protocol_next_stat(&body, &stat);)
        control->visit(control->context, &stat);
    return body.size == 0 || attempt_bad_reply(attempt);
}

static bool talk(void *context, Connection *connection, Attempt *attempt)
{
    const Control *control = context;
    uint8_t header[PROTOCOL_HEADER_SIZE];
    protocol_encode_header(header, &(ProtocolHeader){.type = control->request, .id = REQUEST_ID});
    struct iovec piece = {header, sizeof header};
    Exchange exchange = {&piece, 1, .awaited = 1, .receive = receive, .context = context};
    return exchange_run(&exchange, connection, attempt);
}

bool control_stats(SpvcacheClient *client, StatVisitor *visit, void *context, Attempt *attempt)
{
    Control control = {PROTOCOL_STATS, PROTOCOL_STATISTICS, visit, context};
    return client_converse(client, talk, &control, attempt);
}

bool control_flush(SpvcacheClient *client, StatVisitor *visit, void *context, Attempt *attempt)
{
    Control control = {PROTOCOL_FLUSH, PROTOCOL_STATISTICS, visit, context};
    return client_converse(client, talk, &control, attempt);
}

bool control_totals(SpvcacheClient *client, StatVisitor *visit, void *context, Attempt *attempt)
{
    Control control = {PROTOCOL_TOTALS, PROTOCOL_STATISTICS, visit, context};
    return client_converse(client, talk, &control, attempt);
}

bool control_order(SpvcacheClient *client, ProtocolType type, Attempt *attempt)
{
    Control control = {.request = type, .reply = PROTOCOL_DONE};
    return client_converse(client, talk, &control, attempt);
}
