/* spvcache bisect IN -- TEST */
#ifndef SPVCACHE_TOOLS_BISECT_MODULE_H
#define SPVCACHE_TOOLS_BISECT_MODULE_H

#include "cli/command.h"

ExitStatus bisect_module(const Options *options);

#endif
