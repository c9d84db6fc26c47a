#include "clients/layer/modules.h"

#include "clients/layer/chain.h"
#include "clients/layer/record.h"
#include "clients/lib/stage.h"

#include <stdlib.h>
#include <string.h>

/* What may be copied for recording alone. A 32-bit game is short of addresses. */
static const size_t most_module_bytes = (size_t)(sizeof(void *) == 4 ? 32 : 256) << 20;

Module *modules_find(Device *device, VkShaderModule handle)
{
    Module *module = registry_find(&device->modules, REGISTRY_KEY(handle));
    return module && module->can_gain ? module : NULL;
}

/* Code waits for a pipeline to use it, unless too much is waiting. */
static bool is_copied_for_recording(Device *device, HashedCode code)
{
    Recorder *recorder = &device->recorder;
    if (spool_knows(recorder->spool, code.id))
        return false;
    if (recorder->module_bytes + code.size <= most_module_bytes)
        return true;
    record_code(device, code);
    return false;
}

static void release(Device *device, Module *module)
{
    if (module && !module->can_gain)
        device->recorder.module_bytes -= module->size;
    free(module);
}

static void keep(Device *device, const VkShaderModuleCreateInfo *info, ObjectId id,
                 VkShaderModule handle)
{
    bool can_gain = device->answers != ANSWERS_NONE && chain_is_known(device->trace, info->pNext) &&
                    stage_can_gain(info->pCode, info->codeSize);
    if (!can_gain && !device->recorder.spool)
        return;
    HashedCode code = {info->pCode, info->codeSize, id};
    size_t size = can_gain || is_copied_for_recording(device, code) ? code.size : 0;
    Module *module = malloc(sizeof *module + size);
    if (!module)
        return;
    *module = (Module){.id = id, .can_gain = can_gain, .flags = info->flags, .size = size};
    memcpy(module->code, info->pCode, size);
    if (!can_gain)
        device->recorder.module_bytes += size;
    if (registry_add(&device->modules, &module->entry, REGISTRY_KEY(handle)) != module)
        release(device, module);
}

VkResult modules_create(VkDevice handle, const VkShaderModuleCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkShaderModule *created)
{
    Device *device = state_device(handle);
    ObjectId id = trace_shader(device->trace, info->pCode, info->codeSize);
    uint64_t start = trace_now();
    VkResult result = device->next.CreateShaderModule(handle, info, allocator, created);
    trace_driver_time(device->trace, start);
    if (result == VK_SUCCESS)
        keep(device, info, id, *created);
    return result;
}

void modules_destroy(VkDevice handle, VkShaderModule module, const VkAllocationCallbacks *allocator)
{
    Device *device = state_device(handle);
    /* In this order, or another thread's new module could get the handle first. */
    release(device, registry_remove(&device->modules, REGISTRY_KEY(module)));
    device->next.DestroyShaderModule(handle, module, allocator);
}

void modules_identify(VkDevice handle, VkShaderModule module,
                      VkShaderModuleIdentifierEXT *identifier)
{
    Device *device = state_device(handle);
    device->next.GetShaderModuleIdentifierEXT(handle, module, identifier);
    const Module *kept = registry_find(&device->modules, REGISTRY_KEY(module));
    if (kept)
        record_identifier(device, identifier, (HashedCode){kept->code, kept->size, kept->id});
}

void modules_identify_code(VkDevice handle, const VkShaderModuleCreateInfo *info,
                           VkShaderModuleIdentifierEXT *identifier)
{
    Device *device = state_device(handle);
    device->next.GetShaderModuleCreateInfoIdentifierEXT(handle, info, identifier);
    ObjectId id = object_id(OBJECT_CODE, info->pCode, info->codeSize);
    record_identifier(device, identifier, (HashedCode){info->pCode, info->codeSize, id});
}

VkResult modules_create_shader_objects(VkDevice handle, uint32_t count,
                                       const ShaderObjectInfo *infos,
                                       const VkAllocationCallbacks *allocator,
                                       ShaderObject *shaders)
{
    Device *device = state_device(handle);
    HashedCodes hashed = {.codes = calloc(count, sizeof *hashed.codes)};
    for (const ShaderObjectInfo *info = infos; info < infos + count; info++) {
        if (info->codeType != SHADER_CODE_TYPE_SPIRV)
            continue;
        ObjectId id = trace_shader(device->trace, info->pCode, info->codeSize);
        if (hashed.codes)
            hashed.codes[hashed.count++] = (HashedCode){info->pCode, info->codeSize, id};
    }
    uint64_t start = trace_now();
    VkResult result = device->next.CreateShadersEXT(handle, count, infos, allocator, shaders);
    trace_driver_time(device->trace, start);
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++)
        trace_pipeline(device->trace, TALLY_NOT_ASKED, false);
    record_shader_objects(device, infos, shaders, count, hashed);
    free(hashed.codes);
    return result;
}
