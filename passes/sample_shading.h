/*
 * A fragment shader that so much as mentions SampleId, SamplePosition or a Sample input runs once
 * per sample. Passes ignore that; the mentions are noted before them and put back after them.
 */
#ifndef SPVCACHE_PASSES_SAMPLE_SHADING_H
#define SPVCACHE_PASSES_SAMPLE_SHADING_H

#include "ir/module.h"

/* Pairs of an entry point's function and such a variable that it uses. */
List sample_shading_find(Module *m);

/* Adds a load for each pair that no longer holds. */
void sample_shading_restore(Module *m, List uses);

#endif
