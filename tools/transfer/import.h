/* `spvcache import`: a warm-up whose requests come from an export file. */
#ifndef SPVCACHE_TOOLS_TRANSFER_IMPORT_H
#define SPVCACHE_TOOLS_TRANSFER_IMPORT_H

#include "tools/transfer/pipelines.h"

typedef struct ImportSettings {
    const char *path;
    TransferScope scope;
    unsigned jobs; /* 0 leaves the choice to the command */
    bool denials;
    bool json;
} ImportSettings;

/* True if all of the file is now in the cache or the recordings. */
bool import_run(const ImportSettings *settings);

#endif
