/* The driver's own binaries pass through. */
#include "clients/layer/shader_objects.h"

#include "clients/layer/ask.h"
#include "clients/layer/chain.h"

#include <stdlib.h>
#include <string.h>

typedef struct Batch {
    ShaderObjectInfo *infos;
    SpvcacheRequest *requests; /* one for each info that has SPIR-V */
    SpvcacheResult *results;
    size_t asked;
} Batch;

static bool is_understood(const Trace *trace, const ShaderObjectInfo *infos, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!chain_suits_shader(trace, infos[i].pNext))
            return false;
    return count > 0;
}

/* True if `batch->infos` then has any code of ours. */
static bool optimize(const Device *device, const ShaderObjectInfo *infos, uint32_t count,
                     Batch *batch)
{
    batch->infos = calloc(count, sizeof *batch->infos);
    batch->requests = calloc(count, sizeof *batch->requests);
    batch->results = calloc(count, sizeof *batch->results);
    if (!batch->infos || !batch->requests || !batch->results)
        return false;
    memcpy(batch->infos, infos, count * sizeof *infos);
    for (const ShaderObjectInfo *info = infos; info < infos + count; info++)
        if (info->codeType == SHADER_CODE_TYPE_SPIRV)
            batch->requests[batch->asked++] =
                ask_for_stage(device, info->pCode, info->codeSize, info->pName, info->stage,
                              info->pSpecializationInfo);
    ask(device, batch->requests, batch->results, batch->asked);

    bool replaced = false;
    const SpvcacheResult *result = batch->results;
    for (uint32_t i = 0; i < count; i++) {
        if (infos[i].codeType != SHADER_CODE_TYPE_SPIRV)
            continue;
        batch->infos[i].pCode = result->code;
        batch->infos[i].codeSize = result->size;
        replaced |= result->status == SPVCACHE_OPTIMIZED;
        result++;
    }
    return replaced;
}

static void release(Batch *batch)
{
    for (size_t i = 0; i < batch->asked; i++)
        spvcache_release(&batch->results[i]);
    free(batch->results);
    free(batch->requests);
    free(batch->infos);
}

/* A failure leaves no shader behind. */
static VkResult try_ours(const Device *device, uint32_t count, const ShaderObjectInfo *infos,
                         const VkAllocationCallbacks *allocator, ShaderObject *shaders)
{
    memset(shaders, 0, count * sizeof(ShaderObject));
    VkResult result =
        device->next.CreateShadersEXT(device->handle, count, infos, allocator, shaders);
    if (result >= 0)
        return result;
    trace_log(device->trace, "the driver refused our shaders (%d); trying the originals", result);
    for (uint32_t i = 0; i < count; i++) {
        if (shaders[i])
            device->next.DestroyShaderEXT(device->handle, shaders[i], allocator);
        shaders[i] = VK_NULL_HANDLE;
    }
    return result;
}

VkResult shader_objects_create(VkDevice handle, uint32_t count, const ShaderObjectInfo *infos,
                               const VkAllocationCallbacks *allocator, ShaderObject *shaders)
{
    const Device *device = state_device(handle);
    Batch batch = {0};
    VkResult result = VK_ERROR_UNKNOWN;
    if (is_understood(device->trace, infos, count) && optimize(device, infos, count, &batch))
        result = try_ours(device, count, batch.infos, allocator, shaders);
    release(&batch);
    return result >= 0 ? result
                       : device->next.CreateShadersEXT(handle, count, infos, allocator, shaders);
}
