/* Creates one compute pipeline from the shader on standard input, which has no bindings. */
#include <stdio.h>
#include <vulkan/vulkan.h>

static VkResult create_device(VkInstance *instance, VkDevice *device)
{
    VkInstanceCreateInfo instance_info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    uint32_t count = 1;
    if (vkCreateInstance(&instance_info, NULL, instance) != VK_SUCCESS ||
        vkEnumeratePhysicalDevices(*instance, &count, &physical) < VK_SUCCESS || count == 0)
        return VK_ERROR_INITIALIZATION_FAILED;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    return vkCreateDevice(physical, &info, NULL, device);
}

int main(void)
{
    static uint32_t code[1 << 16];
    VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = fread(code, 1, sizeof code, stdin),
                                       .pCode = code};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"}};
    VkInstance instance = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    VkPipeline pipeline = VK_NULL_HANDLE;
    if (create_device(&instance, &device) != VK_SUCCESS ||
        vkCreateShaderModule(device, &module, NULL, &info.stage.module) != VK_SUCCESS ||
        vkCreatePipelineLayout(device, &layout, NULL, &info.layout) != VK_SUCCESS ||
        vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline) != VK_SUCCESS)
        return 1;
    vkDestroyPipeline(device, pipeline, NULL);
    vkDestroyPipelineLayout(device, info.layout, NULL);
    vkDestroyShaderModule(device, info.stage.module, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
    return 0;
}
