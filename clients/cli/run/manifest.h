/* The layer's manifest, by which the Vulkan loader learns of it. */
#ifndef SPVCACHE_CLI_RUN_MANIFEST_H
#define SPVCACHE_CLI_RUN_MANIFEST_H

/*
 * Puts the layer that came with this program on the loader's search path. If there is none, and
 * none is installed where the loader looks anyway, it warns.
 */
void manifest_expose(void);

#endif
