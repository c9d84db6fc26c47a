/* `spvcache precompile`: compiles recorded pipelines into the driver's cache. */
#ifndef SPVCACHE_TOOLS_PRECOMPILE_PRECOMPILE_H
#define SPVCACHE_TOOLS_PRECOMPILE_PRECOMPILE_H

#include "tools/precompile/settings.h"

/* True if all that was asked was done. After Ctrl-C it reports, and ends the process. */
bool precompile_run(const PrecompileSettings *settings);

/* For a game that this process is about to start. It returns whatever happens, Ctrl-C included. */
void precompile_before_launch(const Game *game, bool quiet);

#endif
