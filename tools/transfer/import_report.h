/* All that an import counts and says. For one thread at a time. */
#ifndef SPVCACHE_TOOLS_TRANSFER_IMPORT_REPORT_H
#define SPVCACHE_TOOLS_TRANSFER_IMPORT_REPORT_H

#include "tools/common/progress.h"
#include "tools/transfer/pipelines.h"
#include "tools/transfer/reader.h"
#include "tools/warm/demand.h"

typedef enum EntryStatus {
    ENTRY_IMPORTED,
    ENTRY_PRESENT,
    ENTRY_DENIED,
    ENTRY_INVALID,
    ENTRY_LEFT, /* not asked for, or not kept */
    ENTRY_STATUS_COUNT
} EntryStatus;

typedef struct ImportReport {
    const char *path;
    bool json;
    Progress progress;
    uint64_t entries[ENTRY_STATUS_COUNT];
    uint64_t fallbacks;
    Demand demand;
    uint64_t needed_cap; /* 0 unless the cap stopped the run */
    uint64_t losses;
    Loss lost; /* their sum */
    uint64_t denials;
    uint64_t denials_added;
    uint64_t denials_ignored; /* not in force here, for want of --denials */
    PipelineReport pipelines;
    bool has_lost_pipelines;
} ImportReport;

/* For a TransferReader, whose context is the report. */
void import_report_loss(void *context, const Loss *loss);

/* Counts the entries of one record. */
void import_report_entries(ImportReport *report, const Query *queries, size_t count);

/* `failure` says why the run stopped, or is NULL. True if all of the file is in the cache. */
bool import_report_end(ImportReport *report, const char *failure);

#endif
