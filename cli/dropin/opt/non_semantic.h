/* --strip-nonsemantic */
#ifndef SPVCACHE_CLI_DROPIN_OPT_NON_SEMANTIC_H
#define SPVCACHE_CLI_DROPIN_OPT_NON_SEMANTIC_H

#include "tools/common/input.h"

/* Removes every NonSemantic instruction set, DebugPrintf included, and HLSL's reflection data. */
void non_semantic_strip(Input *module);

#endif
