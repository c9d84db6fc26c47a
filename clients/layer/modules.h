/* Shader modules. The driver gets the original, and we keep what state.h says of them. */
#ifndef SPVCACHE_LAYER_MODULES_H
#define SPVCACHE_LAYER_MODULES_H

#include "clients/layer/state.h"

/* NULL for a module that is left alone. */
Module *modules_find(Device *device, VkShaderModule handle);

VKAPI_ATTR VkResult VKAPI_CALL modules_create(VkDevice handle, const VkShaderModuleCreateInfo *info,
                                              const VkAllocationCallbacks *allocator,
                                              VkShaderModule *created);
VKAPI_ATTR void VKAPI_CALL modules_destroy(VkDevice handle, VkShaderModule module,
                                           const VkAllocationCallbacks *allocator);

VKAPI_ATTR void VKAPI_CALL modules_identify(VkDevice handle, VkShaderModule module,
                                            VkShaderModuleIdentifierEXT *identifier);
VKAPI_ATTR void VKAPI_CALL modules_identify_code(VkDevice handle,
                                                 const VkShaderModuleCreateInfo *info,
                                                 VkShaderModuleIdentifierEXT *identifier);

/* A driver cannot be asked whether it has a shader object, so these keep their code. */
VKAPI_ATTR VkResult VKAPI_CALL modules_create_shader_objects(VkDevice handle, uint32_t count,
                                                             const ShaderObjectInfo *infos,
                                                             const VkAllocationCallbacks *allocator,
                                                             ShaderObject *shaders);

#endif
