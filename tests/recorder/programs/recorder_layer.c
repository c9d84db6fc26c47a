/* Stands in for Fossilize: prints the size of each shader module that reaches it. */
#include "tests/support/programs/small_layer.h"

#include <stdio.h>

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *module)
{
    printf("recorded %zu\n", info->codeSize);
    return ((PFN_vkCreateShaderModule)small_layer_next(device))(device, info, allocator, module);
}

const LayerHook small_layer_hook = {"vkCreateShaderModule", (PFN_vkVoidFunction)create_module};
