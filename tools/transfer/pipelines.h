/* What export and import share about recordings. */
#ifndef SPVCACHE_TOOLS_TRANSFER_PIPELINES_H
#define SPVCACHE_TOOLS_TRANSFER_PIPELINES_H

#include "tools/common/json.h"
#include "tools/launches/game.h"

/* With neither set, an import takes all that the file has, and an export the cache. */
typedef struct TransferScope {
    bool only_recordings;
    const char *game; /* only its recordings */
} TransferScope;

bool scope_has_cache(const TransferScope *scope);

/* Of one game, or the sum of all. The last three are an import's. */
typedef struct PipelineCounts {
    uint64_t recordings;
    uint64_t sound;
    uint64_t invalid;
    uint64_t withheld; /* by an export, since they name the user's home folder */
    uint64_t imported;
    uint64_t left_out;
    uint64_t dropped;
} PipelineCounts;

typedef struct PipelineReport {
    FILE *stream;
    bool json;
    bool is_import;
    PipelineCounts total;
} PipelineReport;

/* Prints a line, and adds to the total. */
void pipeline_report_game(PipelineReport *report, const Game *game, const PipelineCounts *counts);

void pipeline_report_add_total(const PipelineReport *report, JsonLine *summary);

#endif
