/* A caller's request, checked and put into the protocol's terms. */
#ifndef SPVCACHE_LIB_REQUEST_H
#define SPVCACHE_LIB_REQUEST_H

#include "clients/lib/attempt.h"
#include "protocol/protocol.h"

#define REQUEST_TOO_LARGE "larger than the limit of 64 MiB, at word 16777216"

/* False, with the attempt failed, if the request cannot be sent. `stride` is its size. */
bool request_check(const SpvcacheRequest *request, size_t stride, Attempt *attempt);

/* What goes on the wire with a request, besides its own members. */
typedef struct Envelope {
    uint32_t id;
    const SpvcacheTicket *ticket; /* NULL if the code follows */
    const char *application;
    uint64_t warm_up;
} Envelope;

/* Encodes a checked request up to its code into memory from malloc; NULL without memory. */
uint8_t *request_encode(const SpvcacheRequest *request, const Envelope *envelope, size_t *size);

/* The same for its options alone, which with the module make its key in the cache. */
uint8_t *request_encode_options(const SpvcacheRequest *request, size_t *size);

#endif
