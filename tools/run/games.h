/* Gives each game that a launcher in Flatpak starts a launch of its own, inside the launcher's. */
#ifndef SPVCACHE_TOOLS_RUN_GAMES_H
#define SPVCACHE_TOOLS_RUN_GAMES_H

#include "tools/launches/active.h"

/*
 * Leaves a process behind that answers the layer as clients/lib/launch_files.h describes, for as
 * long as the launch lasts. Returns the socket's path, for the caller to free; or NULL, after a
 * warning.
 */
char *games_serve(const ActiveLaunch *launcher, const char *application);

#endif
