/* Asks the daemon for the entries of an export's records. */
#ifndef SPVCACHE_TOOLS_TRANSFER_REPLAY_H
#define SPVCACHE_TOOLS_TRANSFER_REPLAY_H

#include "tools/transfer/import_report.h"

/* The records are of modules. They are sent from several threads, and counted in their order. */
void replay_records(Sender *sender, const Record *records, size_t count, ImportReport *report);

#endif
