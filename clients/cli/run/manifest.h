/* The layer's manifest, by which the Vulkan loader learns of it. */
#ifndef SPVCACHE_CLI_RUN_MANIFEST_H
#define SPVCACHE_CLI_RUN_MANIFEST_H

#include <stdbool.h>

/*
 * Puts the layer that came with this program on the loader's search path. If there is none, and
 * none is installed where the loader looks anyway, it warns.
 */
void manifest_expose(void);

/* The same with no warning. False if no layer came with this program. */
bool manifest_expose_own(void);

/* The folders in which the loader looks for manifests, in its order and with colons. Free it. */
char *manifest_search_path(void);

#endif
