/* Makes a compute pipeline from the module on standard input, which has one storage buffer. */
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan_core.h>

enum { MOST_WORDS = 1 << 16 };

static void check(VkResult result)
{
    if (result < VK_SUCCESS) {
        fprintf(stderr, "a Vulkan call gave %d\n", result);
        exit(EXIT_FAILURE);
    }
}

static VkDevice open_device(VkInstance instance)
{
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    check(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    VkDevice device = VK_NULL_HANDLE;
    check(vkCreateDevice(physical, &info, NULL, &device));
    return device;
}

static void make_pipeline(VkDevice device, VkShaderModule module)
{
    VkDescriptorSetLayoutBinding buffer = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                           VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo set_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                .bindingCount = 1, .pBindings = &buffer};
    VkDescriptorSetLayout set = VK_NULL_HANDLE;
    check(vkCreateDescriptorSetLayout(device, &set_info, NULL, &set));
    VkPipelineLayoutCreateInfo layout_info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                              .setLayoutCount = 1, .pSetLayouts = &set};
    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module, .pName = "main"}};
    check(vkCreatePipelineLayout(device, &layout_info, NULL, &info.layout));
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyPipeline(device, pipeline, NULL);
    vkDestroyPipelineLayout(device, info.layout, NULL);
    vkDestroyDescriptorSetLayout(device, set, NULL);
}

int main(void)
{
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    VkInstance instance = VK_NULL_HANDLE;
    check(vkCreateInstance(&info, NULL, &instance));
    VkDevice device = open_device(instance);

    static uint32_t code[MOST_WORDS];
    VkShaderModuleCreateInfo module_info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                            .codeSize = fread(code, 1, sizeof code, stdin),
                                            .pCode = code};
    VkShaderModule module = VK_NULL_HANDLE;
    check(vkCreateShaderModule(device, &module_info, NULL, &module));
    make_pipeline(device, module);
    vkDestroyShaderModule(device, module, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
    return EXIT_SUCCESS;
}
