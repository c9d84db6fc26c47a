/* Maps the protocol's options to the optimizer's. None is ever ignored. */
#include "daemon/worker/options.h"

#include <stdio.h>

enum {
    KNOWN_FLAGS = PROTOCOL_STRIP_DEBUG | PROTOCOL_KEEP_DEBUG | PROTOCOL_FREEZE |
                  PROTOCOL_FOR_DRIVER | PROTOCOL_FOR_SIZE,
    MOST_VALUES = PROTOCOL_MAX_OPTIONS / sizeof(ProtocolSpec),
};

static const char *first_unsupported(const ProtocolOptions *asked)
{
    if (asked->stage && !asked->entry) {
        return "a stage without an entry point";
    }
    return asked->flags & ~KNOWN_FLAGS ? "an option flag of a newer client" : NULL;
}

bool options_for_optimizer(ProtocolBytes encoded, OptimizeOptions *options,
                           char error[OPTIMIZE_REASON_SIZE])
{
    /* A worker does one job at a time, and pays only for the pages that it touches. */
    static ProtocolSpec specs[MOST_VALUES];
    static SpecValue values[MOST_VALUES];

    ProtocolOptions asked;
    bool decoded = encoded.size <= sizeof specs &&
                   protocol_decode_options(encoded, &asked, specs) == PROTOCOL_OK;
    const char *unsupported = decoded ? first_unsupported(&asked) : "this encoding of options";
    if (unsupported) {
        snprintf(error, OPTIMIZE_REASON_SIZE, "%s is not supported by spvcached " SPVCACHE_VERSION,
                 unsupported);
        return false;
    }
    for (size_t i = 0; i < asked.spec_count; i++) {
        values[i] = (SpecValue){specs[i].id, specs[i].size, specs[i].value};
    }
    *options = (OptimizeOptions){
        .passes = asked.passes,
        .skip = asked.skip,
        .flags = (asked.flags & PROTOCOL_STRIP_DEBUG ? OPTIMIZE_STRIP_DEBUG : 0) |
                 (asked.flags & PROTOCOL_KEEP_DEBUG ? OPTIMIZE_KEEP_DEBUG : 0) |
                 (asked.flags & PROTOCOL_FREEZE ? OPTIMIZE_FREEZE : 0) |
                 (asked.flags & PROTOCOL_FOR_DRIVER ? OPTIMIZE_FOR_DRIVER : 0) |
                 (asked.flags & PROTOCOL_FOR_SIZE ? OPTIMIZE_FOR_SIZE : 0),
        .entry = asked.entry,
        .stage = asked.stage,
        .spec = values,
        .spec_count = asked.spec_count,
    };
    return true;
}
