/* Shader modules. The driver gets the original, and we keep a copy of those that can gain. */
#ifndef SPVCACHE_LAYER_MODULES_H
#define SPVCACHE_LAYER_MODULES_H

#include "clients/layer/state.h"

/* It lasts as long as the application's module. */
typedef struct Module {
    RegistryEntry entry;
    atomic_bool was_late;  /* it has used up one deadline, and its other variants get none */
    SpvcacheTicket ticket; /* under registry_lock */
    VkShaderModuleCreateFlags flags;
    size_t size;
    uint32_t code[];
} Module;

/* NULL for a module that is left alone. */
Module *modules_find(Device *device, VkShaderModule handle);

VKAPI_ATTR VkResult VKAPI_CALL modules_create(VkDevice handle, const VkShaderModuleCreateInfo *info,
                                              const VkAllocationCallbacks *allocator,
                                              VkShaderModule *created);
VKAPI_ATTR void VKAPI_CALL modules_destroy(VkDevice handle, VkShaderModule module,
                                           const VkAllocationCallbacks *allocator);

/* A driver cannot be asked whether it has a shader object, so these are only counted. */
VKAPI_ATTR VkResult VKAPI_CALL modules_create_shader_objects(VkDevice handle, uint32_t count,
                                                             const ShaderObjectInfo *infos,
                                                             const VkAllocationCallbacks *allocator,
                                                             ShaderObject *shaders);

#endif
