/* Takes the layer along into a Flatpak. */
#ifndef SPVCACHE_TOOLS_RUN_SANDBOX_H
#define SPVCACHE_TOOLS_RUN_SANDBOX_H

#include "tools/launches/active.h"

/*
 * If the command has `flatpak run`, returns it with the options that the layer needs there; else as
 * it is. Call it after environment_prepare. What goes wrong gets a warning.
 */
char *const *sandbox_command(char *const *command, const ActiveLaunch *active);

#endif
