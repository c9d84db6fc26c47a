/* The layer's manifest, by which the Vulkan loader learns of it. */
#ifndef SPVCACHE_TOOLS_RUN_MANIFEST_H
#define SPVCACHE_TOOLS_RUN_MANIFEST_H

#include <stdbool.h>

#define LAYER_NAME "VK_LAYER_SPVCACHE_optimizer"

/*
 * Has the loader find the layer and load it, below Fossilize's. If none came with this program, and
 * none is installed where the loader looks anyway, it warns.
 */
void manifest_enable_layer(void);

/* Puts the layer that came with this program on the loader's search path. False if there is none.
 */
bool manifest_expose_own(void);

/* The folders in which the loader looks for manifests, in its order and with colons. Free it. */
char *manifest_search_path(void);

#endif
