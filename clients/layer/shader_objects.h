/* vkCreateShadersEXT. */
#ifndef SPVCACHE_LAYER_SHADER_OBJECTS_H
#define SPVCACHE_LAYER_SHADER_OBJECTS_H

#include "clients/layer/state.h"

VKAPI_ATTR VkResult VKAPI_CALL shader_objects_create(VkDevice handle, uint32_t count,
                                                     const ShaderObjectInfo *infos,
                                                     const VkAllocationCallbacks *allocator,
                                                     ShaderObject *shaders);

#endif
