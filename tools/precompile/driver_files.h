/* Which drivers a child would find, judged by their files alone. */
#ifndef SPVCACHE_TOOLS_PRECOMPILE_DRIVER_FILES_H
#define SPVCACHE_TOOLS_PRECOMPILE_DRIVER_FILES_H

#include "tools/precompile/driver_setup.h"

/* Changes with any of those drivers, their files of settings, or the machine's GPUs. */
uint64_t driver_files_hash(const DriverSetup *setup);

#endif
