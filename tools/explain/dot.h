/* Draws control flow for Graphviz. */
#ifndef SPVCACHE_TOOLS_EXPLAIN_DOT_H
#define SPVCACHE_TOOLS_EXPLAIN_DOT_H

#include "tools/batch/task.h"

/* One graph with the task's input and output side by side, on standard output. Complains and
 * returns false. */
bool dot_print(const char *name, const Task *task);

#endif
