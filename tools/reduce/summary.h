/* What is printed at the end of a reduction, in words or in JSON. */
#ifndef SPVCACHE_TOOLS_REDUCE_SUMMARY_H
#define SPVCACHE_TOOLS_REDUCE_SUMMARY_H

#include "tools/reduce/reduction.h"

/* To standard output, unless the module goes there. */
void reduction_summarize(const Reduction *reduction);

#endif
