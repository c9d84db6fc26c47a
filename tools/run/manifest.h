/* The layer's manifest, by which the Vulkan loader learns of it. */
#ifndef SPVCACHE_TOOLS_RUN_MANIFEST_H
#define SPVCACHE_TOOLS_RUN_MANIFEST_H

#include "tools/common/own_files.h"

#include <stdbool.h>

/*
 * Has the loader find the layer and load it, below Fossilize's. If none came with this program, and
 * none is installed where the loader looks anyway, it warns.
 */
void manifest_enable_layer(void);

/* Puts the layer that came with this program, if any, on the loader's search path. */
void manifest_expose_own(void);

/* The folders in which the loader looks for manifests, in its order and with colons. Free it. */
char *manifest_search_path(void);

/* True if the environment turns Fossilize on, or the loader would find its manifest. */
bool manifest_finds_fossilize(void);

#endif
