/* Puts a game's recording into an export. */
#ifndef SPVCACHE_TOOLS_TRANSFER_EXPORT_PIPELINES_H
#define SPVCACHE_TOOLS_TRANSFER_EXPORT_PIPELINES_H

#include "tools/recordings/library.h"
#include "tools/transfer/pipelines.h"
#include "tools/transfer/writer.h"

/* Warns of damage. Returns NULL, or why the recording cannot be read. */
const char *export_pipelines(TransferWriter *writer, const GameRecording *recording,
                             PipelineCounts *counts);

#endif
