/* A Vulkan device, reached through a loader that is opened at run time. Lives until exit. */
#ifndef SPVCACHE_TOOLS_VERIFY_DEVICE_H
#define SPVCACHE_TOOLS_VERIFY_DEVICE_H

#include "tools/verify/plan.h"

// clang-format off
#define DEVICE_FUNCTIONS(X)                                                                        \
    X(EnumeratePhysicalDevices) X(EnumerateDeviceExtensionProperties)                              \
    X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceFeatures2)                                   \
    X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceQueueFamilyProperties)                 \
    X(GetPhysicalDeviceImageFormatProperties) X(CreateDevice) X(GetDeviceQueue)                    \
    X(AllocateMemory) X(FreeMemory) X(MapMemory)                                                   \
    X(CreateBuffer) X(DestroyBuffer) X(GetBufferMemoryRequirements) X(BindBufferMemory)            \
    X(GetBufferDeviceAddress) X(CreateBufferView) X(DestroyBufferView)                             \
    X(CreateImage) X(DestroyImage) X(GetImageMemoryRequirements) X(BindImageMemory)                \
    X(CreateImageView) X(DestroyImageView) X(CreateSampler) X(DestroySampler)                      \
    X(CreateDescriptorSetLayout) X(DestroyDescriptorSetLayout) X(CreateDescriptorPool)             \
    X(DestroyDescriptorPool) X(AllocateDescriptorSets) X(UpdateDescriptorSets)                     \
    X(CreatePipelineLayout) X(DestroyPipelineLayout) X(CreateShaderModule) X(DestroyShaderModule)  \
    X(CreateComputePipelines) X(CreateGraphicsPipelines) X(DestroyPipeline)                        \
    X(CreateRenderPass) X(DestroyRenderPass) X(CreateFramebuffer) X(DestroyFramebuffer)            \
    X(CreateCommandPool) X(DestroyCommandPool) X(AllocateCommandBuffers) X(BeginCommandBuffer)     \
    X(EndCommandBuffer) X(QueueSubmit) X(QueueWaitIdle)                                            \
    X(CmdPipelineBarrier) X(CmdCopyBufferToImage) X(CmdCopyImageToBuffer) X(CmdClearColorImage)    \
    X(CmdBindPipeline) X(CmdBindDescriptorSets) X(CmdPushConstants) X(CmdDispatch)                 \
    X(CmdBeginRenderPass) X(CmdEndRenderPass) X(CmdBindVertexBuffers) X(CmdDraw)                   \
    X(CmdBindTransformFeedbackBuffersEXT) X(CmdBeginTransformFeedbackEXT)                          \
    X(CmdEndTransformFeedbackEXT)
// clang-format on

/* Whatever the device has of these is enabled. */
typedef struct DeviceFeatures {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDeviceVulkan11Features v11;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
    VkPhysicalDeviceTransformFeedbackFeaturesEXT feedback;
    VkPhysicalDeviceRobustness2FeaturesEXT robustness;
    VkPhysicalDeviceShaderClockFeaturesKHR clock;
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomic_float;
    VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT interlock;
    VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR barycentric;
    VkPhysicalDeviceFragmentShadingRateFeaturesKHR shading_rate;
} DeviceFeatures;

typedef struct Device {
#define DECLARE(name) PFN_vk##name name;
    DEVICE_FUNCTIONS(DECLARE)
#undef DECLARE
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice handle;
    VkQueue queue;
    uint32_t queue_family;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    DeviceFeatures features;
} Device;

/* Opens the first device with Vulkan 1.2. VK_DRIVER_FILES and the like choose the driver. */
bool device_open(Device *device, char *reason);

/* Fails, naming the feature or limit, if the device cannot run this plan. */
void device_check_support(const Device *device, const Plan *plan, Arena *arena);

/* Fails unless it is a success. `function` is the name of the call, less its "vk". */
void device_check(const char *function, VkResult result, Arena *arena);

#endif
