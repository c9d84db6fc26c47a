/* Prepares this process so that the programs which it launches go through the cache. */
#ifndef SPVCACHE_TOOLS_RUN_LAYERED_H
#define SPVCACHE_TOOLS_RUN_LAYERED_H

#include "settings/settings.h"
#include "tools/launches/recording.h"

#include <stdbool.h>

/* True if the user has turned the layer off. */
bool layered_is_disabled(void);

/*
 * Enables the layer in the environment, and has a daemon up until this process ends. Call it once,
 * before any thread starts. What goes wrong gets a warning, and programs then run without us.
 */
void layered_prepare(void);

/* The same with a game's settings, and until the last process of its launch ends. */
void layered_prepare_launch(const Settings *settings, Recording *recording);

#endif
