#include "clients/layer/modules.h"

#include "clients/layer/chain.h"
#include "clients/lib/stage.h"

#include <stdlib.h>
#include <string.h>

Module *modules_find(Device *device, VkShaderModule handle)
{
    return registry_find(&device->modules, REGISTRY_KEY(handle));
}

static void keep(Device *device, const VkShaderModuleCreateInfo *info, VkShaderModule handle)
{
    Module *module = malloc(sizeof *module + info->codeSize);
    if (!module)
        return;
    *module = (Module){.flags = info->flags, .size = info->codeSize};
    memcpy(module->code, info->pCode, info->codeSize);
    if (registry_add(&device->modules, &module->entry, REGISTRY_KEY(handle)) != module)
        free(module);
}

VkResult modules_create(VkDevice handle, const VkShaderModuleCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkShaderModule *created)
{
    Device *device = state_device(handle);
    trace_shader(device->trace, info->pCode, info->codeSize);
    uint64_t start = trace_now();
    VkResult result = device->next.CreateShaderModule(handle, info, allocator, created);
    trace_driver_time(device->trace, start);
    if (result == VK_SUCCESS && device->answers != ANSWERS_NONE &&
        chain_is_known(device->trace, info->pNext) && stage_can_gain(info->pCode, info->codeSize))
        keep(device, info, *created);
    return result;
}

void modules_destroy(VkDevice handle, VkShaderModule module, const VkAllocationCallbacks *allocator)
{
    Device *device = state_device(handle);
    /* In this order, or another thread's new module could get the handle first. */
    free(registry_remove(&device->modules, REGISTRY_KEY(module)));
    device->next.DestroyShaderModule(handle, module, allocator);
}

VkResult modules_create_shader_objects(VkDevice handle, uint32_t count,
                                       const ShaderObjectInfo *infos,
                                       const VkAllocationCallbacks *allocator,
                                       ShaderObject *shaders)
{
    const Device *device = state_device(handle);
    for (uint32_t i = 0; i < count; i++)
        if (infos[i].codeType == SHADER_CODE_TYPE_SPIRV)
            trace_shader(device->trace, infos[i].pCode, infos[i].codeSize);
    uint64_t start = trace_now();
    VkResult result = device->next.CreateShadersEXT(handle, count, infos, allocator, shaders);
    trace_driver_time(device->trace, start);
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++)
        trace_pipeline(device->trace, TALLY_NOT_ASKED, false);
    return result;
}
