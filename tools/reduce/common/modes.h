/* Which execution modes a module can do without. */
#ifndef SPVCACHE_TOOLS_REDUCE_COMMON_MODES_H
#define SPVCACHE_TOOLS_REDUCE_COMMON_MODES_H

#include "tools/reduce/common/finder.h"

/* Lists each OpExecutionMode and OpExecutionModeId that Vulkan does not ask for. */
void modes_find_optional(Search *search);

#endif
