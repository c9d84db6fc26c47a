/* What must hold between members, or a driver would index out of bounds. For the decoder. */
#ifndef SPVCACHE_RECORDING_CONSISTENCY_H
#define SPVCACHE_RECORDING_CONSISTENCY_H

#include "recording/ignored.h"

/* For any structure with an sType, whose pointers that have no rule are good. */
bool is_consistent(const void *structure);

bool is_consistent_pipeline(const void *info, const PipelineState *state,
                            const ObjectFacts *render_pass);

#endif
