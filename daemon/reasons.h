/* Sorts the reasons why a module went unchanged, which are free text, into a few fixed kinds. */
#ifndef SPVCACHE_DAEMON_REASONS_H
#define SPVCACHE_DAEMON_REASONS_H

#include "protocol/protocol.h"

Reason reason_of(const ProtocolResult *result);

#endif
