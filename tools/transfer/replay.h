/* Asks the daemon for the entries of an export's records. */
#ifndef SPVCACHE_TOOLS_TRANSFER_REPLAY_H
#define SPVCACHE_TOOLS_TRANSFER_REPLAY_H

#include "tools/transfer/import_report.h"

/*
 * Sends a module's record and those that follow it, and counts them in their order. It takes the
 * record, and leaves in its place the next of another kind, or any once the sender has failed.
 * False if the reader has no more.
 */
bool replay_modules(Sender *sender, TransferReader *reader, Record *record, ImportReport *report);

#endif
