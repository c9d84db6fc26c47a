/* Which files an export may take the place of. */
#ifndef SPVCACHE_TOOLS_TRANSFER_REPLACEMENT_H
#define SPVCACHE_TOOLS_TRANSFER_REPLACEMENT_H

#include "tools/transfer/records.h"

typedef struct ExportContents {
    RecordCount count;
    bool has_pipelines;
} ExportContents;

/* Why what is at `path` must stay, or NULL. `written` is NULL while the new export is not made. */
const char *replacement_objection(const char *path, const ExportContents *written);

#endif
