/* --strip-debug, for a module that the optimizer leaves unchanged. */
#ifndef SPVCACHE_CLI_DROPIN_OPT_DEBUG_INFO_H
#define SPVCACHE_CLI_DROPIN_OPT_DEBUG_INFO_H

#include "tools/common/input.h"

/*
 * Removes names, source text and lines. False, with nothing done, if the module also has debug
 * information in an extended instruction set, whose strings would stay.
 */
bool debug_info_strip(Input *module);

#endif
