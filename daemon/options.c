/* Maps the protocol's options to the optimizer's. None is ever ignored. */
#include "daemon/options.h"

#include <stdio.h>

static const char *first_unsupported(const ProtocolOptions *asked)
{
    if (asked->entry || asked->stage) {
        return "choosing an entry point or stage";
    }
    if (asked->spec_count > 0) {
        return "specialization";
    }
    if (asked->flags & PROTOCOL_STRIP_DEBUG) {
        return "strip-debug";
    }
    if (asked->flags & PROTOCOL_KEEP_DEBUG) {
        return "keep-debug";
    }
    if (asked->flags & PROTOCOL_FREEZE) {
        return "freeze";
    }
    return asked->flags ? "an option flag of a newer client" : NULL;
}

bool options_for_optimizer(ProtocolBytes encoded, OptimizeOptions *options,
                           char error[OPTIMIZE_REASON_SIZE])
{
    ProtocolOptions asked;
    bool decoded = protocol_decode_options(encoded, &asked, NULL) == PROTOCOL_OK;
    const char *unsupported = decoded ? first_unsupported(&asked) : "this encoding of options";
    if (unsupported) {
        snprintf(error, OPTIMIZE_REASON_SIZE, "%s is not supported by spvcached " SPVCACHE_VERSION,
                 unsupported);
        return false;
    }
    *options = (OptimizeOptions){.passes = asked.passes, .skip = asked.skip};
    return true;
}
