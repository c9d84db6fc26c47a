/* How `list` and `deny list` spell what the daemon has on record. */
#ifndef SPVCACHE_TOOLS_ENTRIES_FIELDS_H
#define SPVCACHE_TOOLS_ENTRIES_FIELDS_H

#include "protocol/protocol.h"
#include "tools/common/json.h"
#include "tools/common/text.h"

/* A request's options, as the arguments that give them to `spvcache opt`. */
typedef struct OptionWords {
    char **words;
    size_t count;
    uint32_t stage; /* which has no flag */
} OptionWords;

OptionWords fields_read_options(ProtocolBytes encoded);
void fields_release_options(OptionWords *options);

/* To standard output, each word after a space and in a form that a shell reads back. */
void fields_print_options(const OptionWords *options);
/* The keys `options` and `stage`. */
void fields_json_options(JsonLine *line, const OptionWords *options);

/* Nanoseconds since 1970 in ISO 8601, as UTC; "" for 0. */
Label fields_time(uint64_t nanoseconds);

#endif
