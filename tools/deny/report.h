/* Shows an item of the deny list on standard output. */
#ifndef SPVCACHE_TOOLS_DENY_REPORT_H
#define SPVCACHE_TOOLS_DENY_REPORT_H

#include "protocol/deny.h"

/* `file` is where its original has been written, or NULL. */
void deny_report_text(const ProtocolDenial *denial, const char *file);
void deny_report_json(const ProtocolDenial *denial, const char *file);

#endif
