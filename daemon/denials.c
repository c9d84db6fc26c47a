/* Each request about the deny list waits for the store's writer, so it does that off the loop. */
#include "daemon/denials.h"

#include "daemon/log.h"
#include "daemon/server.h"
#include "protocol/deny.h"
#include "store/deny.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_LIST_SIZE = 16 << 20,
    MAX_CHORES_FOR_OFFER = 8, /* past this, an original waits for its next request */
};

/* The bytes of `denial` follow the struct. */
typedef struct Errand {
    uv_work_t work;
    Server *server;
    Waiter *waiter; /* NULL for an offered original */
    ProtocolType type;
    StoreDenial denial;
    StoreDenyResult result;
    Buffer list;
    size_t footprint;
    bool out_of_memory;
} Errand;

static ProtocolBytes for_wire(StoreBytes bytes)
{
    return (ProtocolBytes){bytes.data, bytes.size};
}

static bool add_to_list(void *context, const StoreDenial *denial)
{
    Errand *errand = context;
    ProtocolDenial row = {
        .kind = denial->by_user ? PROTOCOL_DENIAL_USER : PROTOCOL_DENIAL_FAILURE,
        .module_size = (uint32_t)denial->module.size,
        .time = denial->time,
        .text = for_wire(denial->text),
        .application = for_wire(denial->application),
        .options = for_wire(denial->request),
    };
    memcpy(&row.hash, &denial->hash, sizeof row.hash);
    Buffer *list = &errand->list;
    if (buffer_size(list) >= MAX_LIST_SIZE) {
        row = (ProtocolDenial){.kind = PROTOCOL_DENIAL_CUT};
    }
    size_t size = protocol_denial_size(&row);
    if (!buffer_reserve(list, size)) {
        errand->out_of_memory = true;
        return false;
    }
    protocol_encode_denial(list->data + list->end, &row);
    list->end += size;
    return row.kind != PROTOCOL_DENIAL_CUT;
}

static void run_errand(uv_work_t *work)
{
    Errand *errand = work->data;
    Store *store = errand->server->store;
    const StoreDenial *denial = &errand->denial;
    if (!errand->waiter) {
        store_deny_complete(store, denial, &errand->result);
    } else if (errand->type == PROTOCOL_DENY_ADD) {
        store_deny_add(store, denial, &errand->result);
    } else if (errand->type == PROTOCOL_DENY_REMOVE) {
        store_deny_remove(store, denial, &errand->result);
    } else if (errand->type == PROTOCOL_DENY_GET) {
        store_deny_get(store, denial, &errand->result);
    } else {
        store_deny_list(store, denial->owner, add_to_list, errand, &errand->result);
    }
}

static void answer(const Errand *errand, Connection *connection, uint32_t id)
{
    const StoreDenyResult *result = &errand->result;
    if (errand->out_of_memory) {
        connection_send_error(connection, id, PROTOCOL_FAILED, "out of memory");
    } else if (result->status != STORE_DENY_DONE) {
        bool failed = result->status == STORE_DENY_FAILED;
        connection_send_error(connection, id, failed ? PROTOCOL_FAILED : PROTOCOL_NOT_FOUND,
                              result->message);
    } else if (errand->type == PROTOCOL_DENY_LIST) {
        connection_send(connection, PROTOCOL_DENIALS, id,
                        (ProtocolBytes){errand->list.data, buffer_size(&errand->list)});
    } else {
        connection_send(connection, result->module ? PROTOCOL_ORIGINAL : PROTOCOL_DONE, id,
                        (ProtocolBytes){result->module, result->module_size});
    }
}

static void on_errand_done(uv_work_t *work, int status)
{
    (void)status; /* it is never cancelled */
    Errand *errand = work->data;
    if (errand->waiter) {
        answer(errand, errand->waiter->connection, errand->waiter->id);
        waiter_destroy(errand->waiter);
    } else if (errand->result.status != STORE_DENY_DONE) {
        log_message("cannot keep a denied module: %s", errand->result.message);
    }
    errand->server->chores--;
    errand->server->chore_bytes -= errand->footprint;
    connection_wake_stalled(errand->server);
    buffer_free(&errand->list);
    free(errand->result.module);
    free(errand);
}

/* Copies the denial's bytes. False without memory. */
static bool start_errand(Server *server, ProtocolType type, const StoreDenial *denial,
                         Waiter *waiter)
{
    Errand *errand =
        malloc(sizeof *errand + denial->module.size + denial->text.size + denial->application.size);
    if (!errand) {
        return false;
    }
    *errand = (Errand){
        .work.data = errand, .server = server, .waiter = waiter, .type = type, .denial = *denial};
    StoreBytes *parts[] = {&errand->denial.module, &errand->denial.text,
                           &errand->denial.application};
    char *at = (char *)(errand + 1);
    for (size_t i = 0; i < sizeof parts / sizeof *parts; at += parts[i++]->size) {
        parts[i]->data = parts[i]->size ? memcpy(at, parts[i]->data, parts[i]->size) : NULL;
    }
    errand->footprint = waiter ? waiter->bytes : denial->module.size;
    server->chore_bytes += errand->footprint;
    server->chores++;
    uv_queue_work(&server->loop, &errand->work, run_errand, on_errand_done);
    return true;
}

static ProtocolError read_request(const Frame *frame, StoreDenial *denial)
{
    if (frame->header.type == PROTOCOL_DENY_LIST) {
        return frame->body.size == 0 ? PROTOCOL_OK : PROTOCOL_UNSUPPORTED;
    }
    ProtocolDenyRequest request;
    if (!protocol_decode_deny_request(frame->body, &request)) {
        return PROTOCOL_MALFORMED;
    }
    denial->module = (StoreBytes){request.code.data, request.code.size};
    denial->text = (StoreBytes){request.note.data, request.note.size};
    memcpy(&denial->hash, &request.hash, sizeof denial->hash);
    if (request.code.size == 0) {
        return PROTOCOL_OK;
    }
    StoreHash hash = store_hash(request.code.data, request.code.size);
    return memcmp(&hash, &denial->hash, sizeof hash) == 0 ? PROTOCOL_OK : PROTOCOL_MALFORMED;
}

bool denials_handle(Connection *connection, const Frame *frame)
{
    if (connection->server->chore_bytes >= SERVER_MAX_CHORE_BYTES) {
        return false;
    }
    uint32_t id = frame->header.id;
    StoreDenial denial = {.owner = connection->user->uid};
    ProtocolError error = read_request(frame, &denial);
    if (error) {
        connection_send_error(connection, id, error, NULL);
        return true;
    }
    /* Counting the largest reply keeps a connection from having many large ones on the way. */
    ProtocolType type = frame->header.type;
    bool large_reply = type == PROTOCOL_DENY_LIST || type == PROTOCOL_DENY_GET;
    Waiter *waiter =
        waiter_create(connection, id, large_reply ? PROTOCOL_MAX_MODULE : frame->body.size);
    if (waiter && !start_errand(connection->server, type, &denial, waiter)) {
        connection_send_error(connection, id, PROTOCOL_FAILED, "out of memory");
        waiter_destroy(waiter);
    }
    return true;
}

void denials_offer_original(Server *server, const StoreKey *key, ProtocolBytes application)
{
    if (key->module.data && server->chores < MAX_CHORES_FOR_OFFER &&
        server->chore_bytes < SERVER_MAX_CHORE_BYTES &&
        store_deny_wants_original(server->store, key->owner, &key->hash)) {
        StoreDenial denial = {.owner = key->owner,
                              .hash = key->hash,
                              .module = key->module,
                              .application = {application.data, application.size}};
        start_errand(server, PROTOCOL_DENY_ADD, &denial, NULL);
    }
}
