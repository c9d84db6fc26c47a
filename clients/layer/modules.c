/*
 * An identifier only finds pipelines that were made from the code that it names. So on a device
 * with identifiers, code that once went to the driver as it was does so from then on.
 */
#include "clients/layer/modules.h"

#include "clients/layer/ask.h"
#include "clients/layer/chain.h"
#include "clients/layer/hash.h"

#include <stdlib.h>
#include <string.h>

/* A collision only costs the other module its optimization. */
static uint64_t key_of_code(const VkShaderModuleCreateInfo *info)
{
    uint64_t key = 0;
    memcpy(&key, hash_code(info->pCode, info->codeSize).bytes, sizeof key);
    return key;
}

static void keep_to_original(Device *device, const VkShaderModuleCreateInfo *info)
{
    RegistryEntry *entry = device->uses_identifiers && info->pCode ? malloc(sizeof *entry) : NULL;
    if (entry && registry_add(&device->originals, entry, key_of_code(info)) != entry)
        free(entry);
}

bool modules_stays_original(Device *device, const VkShaderModuleCreateInfo *info)
{
    return !info->pCode ||
           (device->uses_identifiers && registry_find(&device->originals, key_of_code(info)));
}

VkShaderModuleCreateInfo modules_optimize(Device *device, const VkShaderModuleCreateInfo *info,
                                          SpvcacheResult *result)
{
    *result = (SpvcacheResult){.status = SPVCACHE_UNCHANGED};
    if (modules_stays_original(device, info))
        return *info;

    SpvcacheRequest request = ask_for_module(info->pCode, info->codeSize);
    ask(device, &request, result, 1);
    if (result->status != SPVCACHE_OPTIMIZED)
        keep_to_original(device, info);
    VkShaderModuleCreateInfo ours = *info;
    ours.pCode = result->code;
    ours.codeSize = result->size;
    return ours;
}

VkShaderModuleCreateInfo modules_info(const Module *module, const void *code, size_t size)
{
    return (VkShaderModuleCreateInfo){
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .flags = module->flags,
        .codeSize = size,
        .pCode = code,
    };
}

/* Every module has a record, so that the uses of a shared handle add up. NULL without memory. */
static Module *describe(const Device *device, const VkShaderModuleCreateInfo *info,
                        bool is_understood, const SpvcacheResult *result)
{
    bool is_optimized = result->status == SPVCACHE_OPTIMIZED;
    bool was_late = result->status == SPVCACHE_TIMED_OUT;
    bool has_variants =
        (is_optimized || was_late) && ask_has_variants(device, info->pCode, info->codeSize);
    size_t size = is_optimized || has_variants ? info->codeSize : 0;
    Module *module = malloc(sizeof *module + size);
    if (!module)
        return NULL;
    *module = (Module){
        .flags = info->flags,
        .is_understood = is_understood,
        .is_optimized = is_optimized,
        .has_variants = has_variants,
        .was_late = was_late,
        .ticket = result->ticket,
        .size = size,
    };
    if (size > 0)
        memcpy(module->original, info->pCode, size);
    return module;
}

VkResult modules_create(VkDevice handle, const VkShaderModuleCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkShaderModule *created)
{
    Device *device = state_device(handle);
    bool is_understood = chain_suits_shader(device->trace, info->pNext);
    SpvcacheResult answer = {.status = SPVCACHE_UNCHANGED};
    VkShaderModuleCreateInfo ours = is_understood ? modules_optimize(device, info, &answer) : *info;
    VkResult result = VK_SUCCESS;
    if (answer.status == SPVCACHE_OPTIMIZED &&
        (result = device->next.CreateShaderModule(handle, &ours, allocator, created)) < 0) {
        trace_log(device->trace, "the driver refused our module (%d); trying the original", result);
        keep_to_original(device, info);
        answer.status = SPVCACHE_UNCHANGED;
    }
    spvcache_release(&answer);
    if (answer.status != SPVCACHE_OPTIMIZED)
        result = device->next.CreateShaderModule(handle, info, allocator, created);

    Module *module = result == VK_SUCCESS ? describe(device, info, is_understood, &answer) : NULL;
    if (module && registry_add(&device->modules, &module->entry, REGISTRY_KEY(*created)) != module)
        free(module);
    return result;
}

void modules_destroy(VkDevice handle, VkShaderModule module, const VkAllocationCallbacks *allocator)
{
    Device *device = state_device(handle);
    /* In this order, or another thread's new module could get the handle first. */
    free(registry_remove(&device->modules, REGISTRY_KEY(module)));
    device->next.DestroyShaderModule(handle, module, allocator);
}
