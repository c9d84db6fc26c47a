/* Draws control flow for Graphviz. */
#ifndef SPVCACHE_TOOLS_EXPLAIN_DOT_H
#define SPVCACHE_TOOLS_EXPLAIN_DOT_H

#include "tools/explain/view.h"

/* One graph with both modules side by side, on standard output. Both must be readable. */
void dot_print(const View *before, const View *after, bool optimized);

#endif
