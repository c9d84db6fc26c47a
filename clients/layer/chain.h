/* The pNext chains of the structures that carry shaders. */
#ifndef SPVCACHE_LAYER_CHAIN_H
#define SPVCACHE_LAYER_CHAIN_H

#include "clients/layer/newer.h"
#include "clients/layer/trace.h"

#include <stdbool.h>

const void *chain_find(const void *chain, uint32_t type);

/*
 * A structure that we do not know cannot be copied, and may say something about the code. These
 * are false for a chain that has one, and log it.
 */
bool chain_suits_pipeline(const Trace *trace, const void *chain);
bool chain_suits_shader(const Trace *trace, const void *chain); /* module, stage or object */

/*
 * Copies a chain that suits a shader as far as its VkShaderModuleCreateInfo, and puts other code in
 * that. The rest is shared. Returns the new head, to be freed, or NULL without memory.
 */
void *chain_with_code(const void *chain, const void *code, size_t size);

#endif
