/* Statistics in the protocol's encoding. */
#ifndef SPVCACHE_DAEMON_REPORT_H
#define SPVCACHE_DAEMON_REPORT_H

#include "daemon/buffer.h"
#include "protocol/counts.h"
#include "store/store.h"

typedef struct Report {
    Buffer body;
    bool has_histograms; /* beside the percentiles that come from them */
    bool incomplete;     /* for want of memory */
} Report;

void report_number(Report *report, const char *name, uint64_t number);
void report_text(Report *report, const char *name, const char *text);
/* As text, since these end up in JSON, whose readers seldom keep 64 bits of a number. */
void report_identifier(Report *report, const char *name, uint64_t number);

void report_counts(Report *report, const Counts *counts);
/* Adds a row to the table of applications, unless the counts are empty. */
void report_application(Report *report, const char *name, const Counts *counts);
void report_cache(Report *report, const StoreStats *store);

#endif
