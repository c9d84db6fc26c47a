/* The standard streams, at the start and the end of a program. */
#ifndef SPVCACHE_TOOLS_COMMON_STREAMS_H
#define SPVCACHE_TOOLS_COMMON_STREAMS_H

#include <stdbool.h>

/* Call it before any file is opened. */
void streams_prepare(void);

/* Complains and returns false if anything written to standard output was lost. */
bool streams_finish(void);

#endif
