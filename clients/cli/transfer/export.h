/* One run of `spvcache export`. */
#ifndef SPVCACHE_CLI_TRANSFER_EXPORT_H
#define SPVCACHE_CLI_TRANSFER_EXPORT_H

#include "clients/cli/options/options.h"

/* True if the file has been written. */
bool export_run(const Options *options);

#endif
