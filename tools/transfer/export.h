/* One run of `spvcache export`. */
#ifndef SPVCACHE_TOOLS_TRANSFER_EXPORT_H
#define SPVCACHE_TOOLS_TRANSFER_EXPORT_H

#include "cli/options/options.h"

/* True if the file has been written. */
bool export_run(const Options *options);

#endif
