/* `spvcache bisect --run`: finds the shader behind a fault that only an application shows. */
#ifndef SPVCACHE_TOOLS_BISECT_RUN_HUNT_H
#define SPVCACHE_TOOLS_BISECT_RUN_HUNT_H

#include "cli/command.h"

ExitStatus hunt_run(const Options *options);

#endif
