/* Tells whether two pipelines would have a driver compile the same thing. */
#ifndef SPVCACHE_TOOLS_PRECOMPILE_OVERLAP_H
#define SPVCACHE_TOOLS_PRECOMPILE_OVERLAP_H

#include "tools/recordings/source.h"

enum { OVERLAP_LIBRARIES = 16 };

typedef struct Overlap {
    ObjectId pipeline;
    uint64_t shaders; /* a hash of a graphics pipeline's code and constants, or 0 */
    ObjectId libraries[OVERLAP_LIBRARIES]; /* the first of those that it links */
    size_t library_count;
} Overlap;

/* A damaged pipeline overlaps with nothing. */
Overlap overlap_read(PipelineSource *source, ObjectId pipeline);

bool overlap_repeats(const Overlap *next, const Overlap *running);

#endif
