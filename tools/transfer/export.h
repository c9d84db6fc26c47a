/* One run of `spvcache export`. */
#ifndef SPVCACHE_TOOLS_TRANSFER_EXPORT_H
#define SPVCACHE_TOOLS_TRANSFER_EXPORT_H

#include <stdbool.h>

/* True if the file has been written. */
bool export_run(const char *path, bool json);

#endif
