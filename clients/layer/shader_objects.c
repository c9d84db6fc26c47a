/* A driver cannot be asked whether it has a shader object, so these are only counted. */
#include "clients/layer/shader_objects.h"

VkResult shader_objects_create(VkDevice handle, uint32_t count, const ShaderObjectInfo *infos,
                               const VkAllocationCallbacks *allocator, ShaderObject *shaders)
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
