/* The two queries for a shader module's identifier, which must agree for equal code. */
#ifndef SPVCACHE_LAYER_IDENTIFIERS_H
#define SPVCACHE_LAYER_IDENTIFIERS_H

#include "clients/layer/state.h"

VKAPI_ATTR void VKAPI_CALL identifiers_of_code(VkDevice handle,
                                               const VkShaderModuleCreateInfo *info,
                                               VkShaderModuleIdentifierEXT *identifier);
VKAPI_ATTR void VKAPI_CALL identifiers_of_module(VkDevice handle, VkShaderModule module,
                                                 VkShaderModuleIdentifierEXT *identifier);

#endif
