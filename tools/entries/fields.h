/* How `list` and `deny list` spell what the daemon has on record. */
#ifndef SPVCACHE_TOOLS_ENTRIES_FIELDS_H
#define SPVCACHE_TOOLS_ENTRIES_FIELDS_H

#include "protocol/protocol.h"
#include "tools/common/json.h"
#include "tools/common/text.h"

/*
 * A request's options on standard output, as a shell would give them to `spvcache opt`. If there
 * are none, `before` and `after` are left out too.
 */
void fields_print_options(const char *before, ProtocolBytes encoded, const char *after);

/* The keys `options` and `stage`. */
void fields_json_options(JsonLine *line, ProtocolBytes encoded);

/* Nanoseconds since 1970 in ISO 8601, as UTC; "" for 0. */
Label fields_time(uint64_t nanoseconds);

#endif
