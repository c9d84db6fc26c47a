/* The files that say how much of a source is in the cache. docs/warm.md has their format. */
#ifndef SPVCACHE_TOOLS_WARM_MARKS_H
#define SPVCACHE_TOOLS_WARM_MARKS_H

#include "clients/lib/warm_up.h"
#include "tools/warm/source.h"

/* False unless there is a whole mark for these options that holds for the cache as it is now. */
bool marks_read(const Source *source, const Options *options, const WarmUpState *cache,
                Contents *contents);

/* Returns 0 or an errno value. */
int marks_write(const Source *source, const Options *options, const WarmUpState *cache);

/* Deletes the marks that no run has used for that many days; with 0, all. */
void marks_prune(unsigned days);

#endif
