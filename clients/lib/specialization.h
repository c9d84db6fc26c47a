/* A caller's VkSpecializationInfo, in the protocol's terms. */
#ifndef SPVCACHE_LIB_SPECIALIZATION_H
#define SPVCACHE_LIB_SPECIALIZATION_H

#include "clients/lib/attempt.h"
#include "protocol/protocol.h"

/*
 * Sets the options' values from `given`, which may be NULL. False, with the attempt failed, if it
 * is malformed. Either way the caller frees `options->specs`.
 */
bool specialization_read(const void *given, ProtocolOptions *options, Attempt *attempt);

#endif
