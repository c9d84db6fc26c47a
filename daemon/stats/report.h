/* Statistics in the protocol's encoding. */
#ifndef SPVCACHE_DAEMON_REPORT_H
#define SPVCACHE_DAEMON_REPORT_H

#include "daemon/buffer.h"
#include "protocol/counts.h"
#include "store/store.h"

/* How times are given. Histograms come with their percentiles. */
typedef enum ReportTimes { REPORT_PERCENTILES, REPORT_HISTOGRAMS } ReportTimes;

void report_number(Buffer *report, const char *name, uint64_t number);
void report_text(Buffer *report, const char *name, const char *text);
/* As text, since these end up in JSON, whose readers seldom keep 64 bits of a number. */
void report_identifier(Buffer *report, const char *name, uint64_t number);

void report_counts(Buffer *report, const Counts *counts, ReportTimes times);
/* Adds a row to the table of applications, unless the counts are empty. */
void report_application(Buffer *report, const char *name, const Counts *counts, ReportTimes times);
void report_cache(Buffer *report, const StoreStats *store);

#endif
