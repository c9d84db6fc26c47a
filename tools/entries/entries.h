/* What `spvcache list` and `spvcache clear` do. Only the daemon opens the cache, so both start one.
 */
#ifndef SPVCACHE_TOOLS_ENTRIES_ENTRIES_H
#define SPVCACHE_TOOLS_ENTRIES_ENTRIES_H

#include <stdbool.h>
#include <stdint.h>

/* An entry must pass each filter that is set. */
typedef struct EntriesSettings {
    const char *application;
    const char *hash; /* 32 hexadecimal digits */
    bool has_age;
    uint64_t age_ms; /* the least time since the last use */
    bool json;
} EntriesSettings;

/* Each complains if it is false. */
bool entries_list(const EntriesSettings *settings);
bool entries_clear(const EntriesSettings *settings);

#endif
