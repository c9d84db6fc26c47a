/* A caller's request, of any age, checked and put into the protocol's terms. */
#ifndef SPVCACHE_LIB_REQUEST_H
#define SPVCACHE_LIB_REQUEST_H

#include "clients/lib/attempt.h"

#define REQUEST_TOO_LARGE "larger than the limit of 64 MiB, at word 16777216"

/* The bytes from one of the caller's requests to the next, given the first. */
size_t request_stride(const SpvcacheRequest *first);

/* False, with the attempt failed, if the request cannot be sent. */
bool request_check(const SpvcacheRequest *request, size_t stride, Attempt *attempt);

/*
 * Encodes the frame up to its code into memory from malloc; NULL without memory. The code follows
 * that unless `ticket` is given.
 */
uint8_t *request_encode(const SpvcacheRequest *request, const SpvcacheTicket *ticket,
                        const char *application, uint32_t id, size_t *size);

#endif
