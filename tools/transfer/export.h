/* One run of `spvcache export`. */
#ifndef SPVCACHE_TOOLS_TRANSFER_EXPORT_H
#define SPVCACHE_TOOLS_TRANSFER_EXPORT_H

#include "tools/transfer/pipelines.h"

typedef struct ExportSettings {
    const char *path;
    TransferScope scope;
    bool all; /* the recordings beside the cache */
    bool json;
} ExportSettings;

/* True if the file has been written. */
bool export_run(const ExportSettings *settings);

#endif
