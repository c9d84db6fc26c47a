/* A whole reduction, from reading the input to the summary. spvcache-reduce runs it too. */
#ifndef SPVCACHE_TOOLS_REDUCE_SESSION_H
#define SPVCACHE_TOOLS_REDUCE_SESSION_H

#include "tools/reduce/reduction.h"

/* Complains and returns false if it could not go to the end. */
bool reduction_command(const Options *options, ReductionExtras extras);

#endif
