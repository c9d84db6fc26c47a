/* The shader to reduce may be one that crashes or hangs the optimizer, whose passes we run too. */
#ifndef SPVCACHE_TOOLS_REDUCE_REHEARSAL_H
#define SPVCACHE_TOOLS_REDUCE_REHEARSAL_H

#include "tools/reduce/finder.h"

/* Makes the edits in a child process, and is false if that died. The module stays as it is. */
bool rehearsal_survives(Module *m, const Finder *finder, const Opportunity *chunk, size_t count);

#endif
