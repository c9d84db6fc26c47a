/* `spvcache warm`. run.h says how a run goes. */
#ifndef SPVCACHE_TOOLS_WARM_WARM_H
#define SPVCACHE_TOOLS_WARM_WARM_H

#include "tools/warm/settings.h"

/* True if all the work is on disk. */
bool warm_run(const WarmSettings *settings);

#endif
