/* Decides whether a device can run a plan, since drivers do not check and may answer wrongly. */
#include "tools/verify/device.h"

#include <string.h>

typedef struct Requirement {
    SpvCapability capability;
    const char *name;
    size_t feature; /* where its VkBool32 lies in DeviceFeatures */
} Requirement;

#define NEEDS(capability, feature)                                                                 \
    {                                                                                              \
        SpvCapability##capability, #capability, offsetof(DeviceFeatures, feature)                  \
    }

/* A capability that is not listed here is left to the driver. */
static const Requirement requirements[] = {
    NEEDS(Float64, core.features.shaderFloat64),
    NEEDS(Int64, core.features.shaderInt64),
    NEEDS(Int16, core.features.shaderInt16),
    NEEDS(SparseResidency, core.features.shaderResourceResidency),
    NEEDS(MinLod, core.features.shaderResourceMinLod),
    NEEDS(SampledCubeArray, core.features.imageCubeArray),
    NEEDS(StorageBuffer16BitAccess, v11.storageBuffer16BitAccess),
    NEEDS(StoragePushConstant16, v11.storagePushConstant16),
    NEEDS(VariablePointers, v11.variablePointers),
    NEEDS(VariablePointersStorageBuffer, v11.variablePointersStorageBuffer),
    NEEDS(MultiView, v11.multiview),
    NEEDS(DrawParameters, v11.shaderDrawParameters),
    NEEDS(Float16, v12.shaderFloat16),
    NEEDS(Int8, v12.shaderInt8),
    NEEDS(Int64Atomics, v12.shaderBufferInt64Atomics),
    NEEDS(StorageBuffer8BitAccess, v12.storageBuffer8BitAccess),
    NEEDS(RuntimeDescriptorArray, v12.runtimeDescriptorArray),
    NEEDS(SampledImageArrayNonUniformIndexing, v12.shaderSampledImageArrayNonUniformIndexing),
    NEEDS(StorageBufferArrayNonUniformIndexing, v12.shaderStorageBufferArrayNonUniformIndexing),
    NEEDS(PhysicalStorageBufferAddresses, v12.bufferDeviceAddress),
    NEEDS(VulkanMemoryModel, v12.vulkanMemoryModel),
    NEEDS(DemoteToHelperInvocation, v13.shaderDemoteToHelperInvocation),
    NEEDS(ShaderClockKHR, clock.shaderSubgroupClock),
    NEEDS(AtomicFloat32AddEXT, atomic_float.shaderBufferFloat32AtomicAdd),
    NEEDS(FragmentShaderPixelInterlockEXT, interlock.fragmentShaderPixelInterlock),
    NEEDS(FragmentBarycentricKHR, barycentric.fragmentShaderBarycentric),
    NEEDS(FragmentShadingRateKHR, shading_rate.pipelineFragmentShadingRate),
};

static void check_capability(const Device *device, uint32_t capability, Arena *arena)
{
    for (const Requirement *at = requirements; at < requirements + COUNT_OF(requirements); at++) {
        VkBool32 present = VK_FALSE;
        memcpy(&present, (const char *)&device->features + at->feature, sizeof present);
        if (at->capability == capability && !present)
            FAIL(arena, "the device lacks the capability %s", at->name);
    }
}

/* The limit that this resource is past, or NULL. */
static const char *exceeded_limit(const VkPhysicalDeviceLimits *limits, const Resource *resource)
{
    switch (resource->role) {
    case ROLE_DESCRIPTOR:
        if (resource->descriptor == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER &&
            resource->size > limits->maxUniformBufferRange)
            return "maxUniformBufferRange";
        return resource->set >= limits->maxBoundDescriptorSets ? "maxBoundDescriptorSets" : NULL;
    case ROLE_PUSH_CONSTANTS:
        return resource->size > limits->maxPushConstantsSize ? "maxPushConstantsSize" : NULL;
    case ROLE_ATTRIBUTE:
        return resource->binding >= limits->maxVertexInputAttributes ? "maxVertexInputAttributes"
                                                                     : NULL;
    case ROLE_COLOR_TARGET:
        return resource->binding >= limits->maxColorAttachments ? "maxColorAttachments" : NULL;
    default:
        return NULL;
    }
}

void device_check_support(const Device *device, const Plan *plan, Arena *arena)
{
    for (uint32_t i = 0; i < plan->capability_count; i++)
        check_capability(device, plan->capabilities[i], arena);
    if (plan->capture_count && !device->features.feedback.transformFeedback)
        FAIL(arena, "the device lacks VK_EXT_transform_feedback");
    for (EACH_RESOURCE(resource, plan)) {
        const char *limit = exceeded_limit(&device->properties.limits, resource);
        if (limit)
            FAIL(arena, "the shader is past the device's %s", limit);
    }
}
