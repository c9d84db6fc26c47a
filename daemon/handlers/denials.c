/* The deny list, between the protocol's terms and the store's. */
#include "daemon/handlers/handlers.h"

#include "daemon/log.h"
#include "protocol/deny.h"
#include "store/deny.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_LIST_SIZE = 16 << 20,
    MAX_TASKS_FOR_OFFER = 8, /* past this, an original waits for its next request */
};

static bool read_denial(const Request *request, StoreDenial *denial)
{
    ProtocolDenyRequest wire;
    if (!protocol_decode_deny_request(request->body, &wire)) {
        return false;
    }
    *denial = (StoreDenial){
        .owner = request->owner, .hash = wire.hash, .module = wire.code, .text = wire.note};
    if (wire.code.size == 0) {
        return true;
    }
    StoreHash hash = store_hash(wire.code.data, wire.code.size);
    return memcmp(&hash, &denial->hash, sizeof hash) == 0;
}

static void pass_on_failure(const StoreDenyResult *result, Response *response)
{
    if (result->status != STORE_DENY_DONE) {
        bool failed = result->status == STORE_DENY_FAILED;
        response_fail(response, failed ? PROTOCOL_FAILED : PROTOCOL_NOT_FOUND, result->message);
    }
}

void handle_denial(const Request *request, Response *response)
{
    StoreDenial denial;
    if (!read_denial(request, &denial)) {
        response_fail(response, PROTOCOL_MALFORMED, NULL);
        return;
    }
    StoreDenyResult result = {0};
    if (request->type == PROTOCOL_DENY_ADD) {
        store_deny_add(request->store, &denial, &result);
    } else if (request->type == PROTOCOL_DENY_REMOVE) {
        store_deny_remove(request->store, &denial, &result);
    } else {
        store_deny_get(request->store, &denial, &result);
    }
    pass_on_failure(&result, response);
    response->body =
        (Buffer){.data = result.module, .end = result.module_size, .capacity = result.module_size};
}

static bool add_to_list(void *context, const StoreDenial *denial)
{
    Buffer *body = context;
    ProtocolDenial row = {
        .hash = denial->hash,
        .kind = denial->by_user ? PROTOCOL_DENIAL_USER : PROTOCOL_DENIAL_FAILURE,
        .module_size = (uint32_t)denial->module.size,
        .time = denial->time,
        .text = denial->text,
        .application = denial->application,
        .options = denial->request,
    };
    if (buffer_size(body) >= MAX_LIST_SIZE) {
        row = (ProtocolDenial){.kind = PROTOCOL_DENIAL_CUT};
    }
    uint8_t *place = buffer_extend(body, protocol_denial_size(&row));
    if (place) {
        protocol_encode_denial(place, &row);
    }
    return place && row.kind != PROTOCOL_DENIAL_CUT;
}

void handle_deny_list(const Request *request, Response *response)
{
    StoreDenyResult result = {0};
    store_deny_list(request->store, request->owner, add_to_list, &response->body, &result);
    pass_on_failure(&result, response);
}

typedef struct OfferedOriginal {
    Task task;
    Store *store;
    StoreDenial denial;
    char application[PROTOCOL_MAX_TEXT];
    uint8_t module[];
} OfferedOriginal;

static void keep_original(void *data)
{
    OfferedOriginal *offer = data;
    StoreDenyResult result = {0};
    store_deny_complete(offer->store, &offer->denial, &result);
    if (result.status != STORE_DENY_DONE) {
        log_message("cannot keep a denied module: %s", result.message);
    }
}

void offer_denied_original(Context *context, const StoreKey *key, ProtocolBytes application)
{
    Offload *offload = &context->offload;
    bool wanted = key->module.data && offload->tasks < MAX_TASKS_FOR_OFFER &&
                  offload_has_room(offload) &&
                  store_deny_wants_original(context->store, key->owner, &key->hash);
    OfferedOriginal *offer = wanted ? malloc(sizeof *offer + key->module.size) : NULL;
    if (!offer) {
        return;
    }
    *offer = (OfferedOriginal){
        .task = {.work = keep_original, .finish = free, .data = offer, .bytes = key->module.size},
        .store = context->store,
        .denial = {.owner = key->owner,
                   .hash = key->hash,
                   .module = {offer->module, key->module.size},
                   .application = {offer->application, application.size}},
    };
    memcpy(offer->application, application.data, application.size);
    memcpy(offer->module, key->module.data, key->module.size);
    offload_start(offload, &offer->task);
}
