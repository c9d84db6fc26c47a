/* What `spvcache list` and `spvcache clear` do with recordings. Neither needs the daemon. */
#ifndef SPVCACHE_TOOLS_ENTRIES_RECORDINGS_H
#define SPVCACHE_TOOLS_ENTRIES_RECORDINGS_H

#include <stdbool.h>

/* `game` is a name, a Steam id, or NULL for all. Each complains if it is false. */
bool recordings_list(const char *game, bool json);
bool recordings_clear(const char *game, bool json);

#endif
