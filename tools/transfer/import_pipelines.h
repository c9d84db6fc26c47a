/* Checks the pipelines of an export's records, and adds them to their games' imports. */
#ifndef SPVCACHE_TOOLS_TRANSFER_IMPORT_PIPELINES_H
#define SPVCACHE_TOOLS_TRANSFER_IMPORT_PIPELINES_H

#include "tools/recordings/check.h"
#include "tools/recordings/writer.h"
#include "tools/transfer/pipelines.h"
#include "tools/transfer/records.h"

/* Starts as zeros, with the first two set. */
typedef struct PipelineImport {
    const char *only_game; /* or NULL */
    PipelineReport *report;
    bool is_partial;     /* something was invalid or not stored, and that has been said */
    const char *failure; /* why it had to stop, or NULL */
    uint64_t packed_bytes;
    uint64_t unpacked_bytes;
    Index turns; /* a key for each time that a game has come */
    bool has_game;
    Game game;
    Checker checker;
    RecordingWriter *writer; /* once something of the game has passed */
} PipelineImport;

void import_pipelines_take(PipelineImport *import, const Record *record);
void import_pipelines_end(PipelineImport *import);

#endif
