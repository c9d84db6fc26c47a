/* An entry of the cache, as a row for people and as JSON. All go to standard output. */
#ifndef SPVCACHE_TOOLS_ENTRIES_REPORT_H
#define SPVCACHE_TOOLS_ENTRIES_REPORT_H

#include "protocol/entries.h"

void entry_report_heading(void);
/* `now` is in nanoseconds since 1970. */
void entry_report_row(const ProtocolEntry *entry, uint64_t now);
void entry_report_json(const ProtocolEntry *entry);

#endif
