/* From SpvcacheRequest to the bytes on the wire. */
#include "clients/lib/request.h"

#include "protocol/protocol.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static_assert(sizeof(SpvcacheTicket) == sizeof(ProtocolTicket), "tickets are passed on whole");
static_assert(PROTOCOL_MAX_MODULE == 64 << 20, "REQUEST_TOO_LARGE names the limit");

enum { KNOWN_FLAGS = SPVCACHE_NO_WAIT | SPVCACHE_NO_CODE | SPVCACHE_BACKGROUND };

size_t request_stride(const SpvcacheRequest *first)
{
    /* Every caller has the members up to `flags`. Test the stride before reading a later one. */
    size_t least = offsetof(SpvcacheRequest, flags) + sizeof first->flags;
    return first->struct_size > least ? first->struct_size : least;
}

/* Ignoring a newer caller's wish would give it a module that it did not ask for. */
static bool needs_newer_library(const SpvcacheRequest *request, size_t stride)
{
    for (size_t i = sizeof *request; i < stride; i++)
        if (((const uint8_t *)request)[i] != 0)
            return true;
    return (request->flags & ~(uint64_t)KNOWN_FLAGS) != 0;
}

static ProtocolOptions options_of(const SpvcacheRequest *request)
{
    return (ProtocolOptions){.passes = request->passes, .skip = request->skip};
}

bool request_check(const SpvcacheRequest *request, size_t stride, Attempt *attempt)
{
    ProtocolOptions options = options_of(request);
    if (needs_newer_library(request, stride))
        return attempt_fail(attempt, SPVCACHE_FAILED, 0,
                            "the request needs a newer library than " SPVCACHE_VERSION);
    if (!request->code && request->size > 0)
        return attempt_fail(attempt, SPVCACHE_INVALID, 0, "the request has a size but no code");
    if (request->size > PROTOCOL_MAX_MODULE)
        return attempt_fail(attempt, SPVCACHE_INVALID, 0, REQUEST_TOO_LARGE);
    if (protocol_options_size(&options) > PROTOCOL_MAX_OPTIONS)
        return attempt_fail(attempt, SPVCACHE_INVALID, 0,
                            "the options are larger than the limit of %d MiB",
                            PROTOCOL_MAX_OPTIONS >> 20);
    return true;
}

uint8_t *request_encode(const SpvcacheRequest *request, const SpvcacheTicket *ticket,
                        const char *application, uint32_t id, size_t *size)
{
    ProtocolOptions options = options_of(request);
    ProtocolRequest wire = {
        .flags = (request->flags & SPVCACHE_NO_WAIT ? PROTOCOL_NO_WAIT : 0) |
                 (request->flags & SPVCACHE_NO_CODE ? PROTOCOL_NO_CODE : 0),
        .priority = request->flags & SPVCACHE_BACKGROUND ? PROTOCOL_WARM_UP : PROTOCOL_INTERACTIVE,
        .options.size = protocol_options_size(&options),
        .application = protocol_text(application),
    };
    if (ticket)
        memcpy(&wire.ticket, ticket, sizeof wire.ticket);
    else
        wire.code = (ProtocolBytes){request->code, request->size};

    /* The options are encoded behind the frame's place, and copied into it from there. */
    *size = protocol_request_size(&wire);
    uint8_t *head = malloc(*size + wire.options.size);
    if (head) {
        protocol_encode_options(head + *size, &options);
        wire.options.data = head + *size;
        protocol_encode_request(head, id, &wire);
    }
    return head;
}
