/* From SpvcacheRequest to the bytes on the wire. */
#include "clients/lib/request.h"

#include "clients/lib/specialization.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static_assert(sizeof(SpvcacheTicket) == sizeof(ProtocolTicket), "tickets are passed on whole");
static_assert(PROTOCOL_MAX_MODULE == 64 << 20, "REQUEST_TOO_LARGE names the limit");

enum {
    KNOWN_FLAGS = SPVCACHE_NO_WAIT | SPVCACHE_NO_CODE | SPVCACHE_BACKGROUND | SPVCACHE_FREEZE |
                  SPVCACHE_STRIP_DEBUG | SPVCACHE_KEEP_DEBUG | SPVCACHE_FOR_DRIVER |
                  SPVCACHE_FOR_SIZE
};

/* Ignoring a newer caller's wish would give it a module that it did not ask for. */
static bool needs_newer_library(const SpvcacheRequest *request, size_t stride)
{
    for (size_t i = offsetof(SpvcacheRequest, reserved); i < stride; i++)
        if (((const uint8_t *)request)[i] != 0)
            return true;
    return (request->flags & ~(uint64_t)KNOWN_FLAGS) != 0;
}

/* Whatever it returns, the caller frees `options->specs`. */
static bool read_options(const SpvcacheRequest *request, ProtocolOptions *options, Attempt *attempt)
{
    *options = (ProtocolOptions){
        .flags = (request->flags & SPVCACHE_FREEZE ? PROTOCOL_FREEZE : 0) |
                 (request->flags & SPVCACHE_STRIP_DEBUG ? PROTOCOL_STRIP_DEBUG : 0) |
                 (request->flags & SPVCACHE_KEEP_DEBUG ? PROTOCOL_KEEP_DEBUG : 0) |
                 (request->flags & SPVCACHE_FOR_DRIVER ? PROTOCOL_FOR_DRIVER : 0) |
                 (request->flags & SPVCACHE_FOR_SIZE ? PROTOCOL_FOR_SIZE : 0),
        .stage = request->stage,
        .entry = request->entry,
        .passes = request->passes,
        .skip = request->skip,
    };
    if (!specialization_read(request->specialization, options, attempt))
        return false;
    return protocol_options_size(options) <= PROTOCOL_MAX_OPTIONS ||
           attempt_fail(attempt, SPVCACHE_INVALID, 0,
                        "the options are larger than the limit of %d MiB",
                        PROTOCOL_MAX_OPTIONS >> 20);
}

bool request_check(const SpvcacheRequest *request, size_t stride, Attempt *attempt)
{
    if (needs_newer_library(request, stride))
        return attempt_fail(attempt, SPVCACHE_FAILED, 0,
                            "the request needs a newer library than " SPVCACHE_VERSION);
    if (!request->code && request->size > 0)
        return attempt_fail(attempt, SPVCACHE_INVALID, 0, "the request has a size but no code");
    if (request->size > PROTOCOL_MAX_MODULE)
        return attempt_fail(attempt, SPVCACHE_INVALID, 0, REQUEST_TOO_LARGE);
    ProtocolOptions options;
    bool valid = read_options(request, &options, attempt);
    free((void *)options.specs);
    return valid;
}

static uint8_t *encode(const SpvcacheRequest *request, const ProtocolOptions *options,
                       const Envelope *envelope, size_t *size)
{
    ProtocolRequest wire = {
        .flags = (request->flags & SPVCACHE_NO_WAIT ? PROTOCOL_NO_WAIT : 0) |
                 (request->flags & SPVCACHE_NO_CODE ? PROTOCOL_NO_CODE : 0),
        .priority = request->flags & SPVCACHE_BACKGROUND ? PROTOCOL_WARM_UP : PROTOCOL_INTERACTIVE,
        .options.size = protocol_options_size(options),
        .application = protocol_text(envelope->application),
        .warm_up = request->flags & SPVCACHE_BACKGROUND ? envelope->warm_up : 0,
    };
    if (envelope->ticket)
        memcpy(&wire.ticket, envelope->ticket, sizeof wire.ticket);
    else
        wire.code = (ProtocolBytes){request->code, request->size};

    /* The options are encoded behind the frame's place, and copied into it from there. */
    *size = protocol_request_size(&wire);
    uint8_t *head = malloc(*size + wire.options.size);
    if (head) {
        protocol_encode_options(head + *size, options);
        wire.options.data = head + *size;
        protocol_encode_request(head, envelope->id, &wire);
    }
    return head;
}

uint8_t *request_encode(const SpvcacheRequest *request, const Envelope *envelope, size_t *size)
{
    ProtocolOptions options;
    Attempt unused = {0}; /* the request has been checked, so only memory can fail */
    uint8_t *head =
        read_options(request, &options, &unused) ? encode(request, &options, envelope, size) : NULL;
    free((void *)options.specs);
    return head;
}

uint8_t *request_encode_options(const SpvcacheRequest *request, size_t *size)
{
    ProtocolOptions options;
    uint8_t *encoded = NULL;
    if (read_options(request, &options, &(Attempt){0})) {
        *size = protocol_options_size(&options);
        encoded = malloc(*size + 1);
    }
    if (encoded)
        protocol_encode_options(encoded, &options);
    free((void *)options.specs);
    return encoded;
}
