/* Prepares this process so that the programs which it starts go through the cache. */
#ifndef SPVCACHE_TOOLS_RUN_ENVIRONMENT_H
#define SPVCACHE_TOOLS_RUN_ENVIRONMENT_H

#include "settings/settings.h"
#include "tools/launches/active.h"

#include <stdbool.h>

/* True if the user has turned the layer off with its variable. */
bool environment_disables_layer(void);

/*
 * Enables the layer, and has a daemon up until the launch's last process ends; with a launch
 * that is all zero, until this process does. Call it once, before any thread starts. What goes
 * wrong gets a warning, and programs then run without us.
 */
void environment_prepare(const Settings *settings, ActiveLaunch *active);

#endif
