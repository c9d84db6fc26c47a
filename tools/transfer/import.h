/* `spvcache import`: a warm-up whose requests come from an export file. */
#ifndef SPVCACHE_TOOLS_TRANSFER_IMPORT_H
#define SPVCACHE_TOOLS_TRANSFER_IMPORT_H

#include <stdbool.h>

typedef struct ImportSettings {
    const char *path;
    unsigned jobs; /* 0 leaves the choice to the command */
    bool denials;
    bool json;
} ImportSettings;

/* True if all of the file is now in the cache. */
bool import_run(const ImportSettings *settings);

#endif
