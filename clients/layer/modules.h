/* Shader modules. The driver gets the optimized code, and we keep the original for pipelines. */
#ifndef SPVCACHE_LAYER_MODULES_H
#define SPVCACHE_LAYER_MODULES_H

#include "clients/layer/state.h"

/* It lasts as long as the application's module. */
typedef struct Module {
    RegistryEntry entry;
    VkShaderModuleCreateFlags flags;
    bool is_understood; /* its chain had no structure that we do not know */
    bool is_optimized;  /* the driver's module holds our code */
    bool has_variants;
    bool was_late;         /* it has used up one deadline, and its variants get no other */
    SpvcacheTicket ticket; /* under registry_lock */
    size_t size;           /* 0 if no pipeline can need the original */
    uint32_t original[];
} Module;

/* True if there is no code, or if the application already has the identifier of the original. */
bool modules_stays_original(Device *device, const VkShaderModuleCreateInfo *info);

/* Returns `info`, whose chain suits a shader, with the code for the driver. `result` holds that. */
VkShaderModuleCreateInfo modules_optimize(Device *device, const VkShaderModuleCreateInfo *info,
                                          SpvcacheResult *result);

/* The create info of a module like this one, with other code. */
VkShaderModuleCreateInfo modules_info(const Module *module, const void *code, size_t size);

VKAPI_ATTR VkResult VKAPI_CALL modules_create(VkDevice handle, const VkShaderModuleCreateInfo *info,
                                              const VkAllocationCallbacks *allocator,
                                              VkShaderModule *created);
VKAPI_ATTR void VKAPI_CALL modules_destroy(VkDevice handle, VkShaderModule module,
                                           const VkAllocationCallbacks *allocator);

#endif
