/*
 * Keeps the layer below Fossilize's, which has to record a game's own shaders.
 *
 * The loader orders implicit layers by folder, and within one as the file system lists them.
 * Steam's container gathers them all in one. Only a layer in VK_INSTANCE_LAYERS is sure to be below
 * them.
 */
#ifndef SPVCACHE_TOOLS_RUN_ORDER_H
#define SPVCACHE_TOOLS_RUN_ORDER_H

#include <stdbool.h>

/* True if the environment turns Fossilize on, or one of these folders has its manifest. */
bool order_has_fossilize(const char *folders);

/* True if VK_INSTANCE_LAYERS names Fossilize. */
bool order_lists_fossilize(void);

/* Enables the layer as the last in VK_INSTANCE_LAYERS, and no longer as an implicit one. */
void order_put_layer_last(void);

#endif
