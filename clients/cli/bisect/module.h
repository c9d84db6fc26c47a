/* spvcache bisect IN -- TEST */
#ifndef SPVCACHE_CLI_BISECT_MODULE_H
#define SPVCACHE_CLI_BISECT_MODULE_H

#include "clients/cli/command.h"

ExitStatus bisect_module(const Options *options);

#endif
