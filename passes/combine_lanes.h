/* What the simplifying walk asks, so that combine-lanes only runs where it may have work. */
#ifndef SPVCACHE_PASSES_COMBINE_LANES_H
#define SPVCACHE_PASSES_COMBINE_LANES_H

#include "passes/pass.h"

/* Whether combine-lanes would rewrite `id` if nothing else used its lanes. */
bool may_combine_lanes(const Module *m, Id id);

#endif
