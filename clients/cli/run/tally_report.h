/* What `spvcache run --report` prints. */
#ifndef SPVCACHE_CLI_RUN_TALLY_REPORT_H
#define SPVCACHE_CLI_RUN_TALLY_REPORT_H

#include "clients/cli/run/tally_file.h"

/* To standard error, since standard output is the program's. */
void tally_report(const Counts *counts, bool json);

#endif
