/* `spvcache bisect --run`: finds the shader behind a fault that only an application shows. */
#ifndef SPVCACHE_CLI_HUNT_HUNT_H
#define SPVCACHE_CLI_HUNT_HUNT_H

#include "clients/cli/command.h"

ExitStatus hunt_run(const Options *options);

#endif
