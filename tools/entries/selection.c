/* An age becomes a point in time here, once, so that every page goes by the same one. */
#include "tools/entries/selection.h"

#include <time.h>

enum { NANOSECONDS_PER_MS = 1000000 };

uint64_t selection_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * 1000 * NANOSECONDS_PER_MS + (uint64_t)now.tv_nsec;
}

ProtocolSelection selection_from_options(const Options *options)
{
    ProtocolSelection selection = {.application = protocol_text(options->app)};
    if (options->app)
        selection.filters |= PROTOCOL_BY_APPLICATION;
    if (options->hash) {
        selection.filters |= PROTOCOL_BY_HASH;
        protocol_read_hash(options->hash, &selection.hash);
    }
    if (options->has_older_than) {
        uint64_t now = selection_now();
        selection.filters |= PROTOCOL_BY_LAST_USE;
        if (options->older_than_ms <= now / NANOSECONDS_PER_MS)
            selection.used_before = now - options->older_than_ms * NANOSECONDS_PER_MS;
    }
    return selection;
}
