/*
 * vulkan-app SHADERS VALUE...: an ordinary program under the Khronos validation layer. For each
 * value of the specialization constant it builds a graphics and a compute pipeline, runs the
 * second and prints what that wrote.
 */
#include "tests/support/mock/call.h"

#include <stdio.h>
#include <stdlib.h>

#define INFO(Type, type, ...) (&(Type){.sType = VK_STRUCTURE_TYPE_##type, __VA_ARGS__})
#define must(call) require((call) == VK_SUCCESS)

enum { RESULTS = 4 };

static VkInstance instance;
static VkPhysicalDevice physical;
static VkDevice device;
static VkBuffer buffer;
static VkDeviceMemory memory;
static uint32_t *results;
static VkDescriptorSetLayout set_layout;
static VkPipelineLayout layout;
static VkCommandPool pool;

static void open_device(void)
{
    const char *validation = "VK_LAYER_KHRONOS_validation";
    VkResult result =
        vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO, .enabledLayerCount = 1,
                              .ppEnabledLayerNames = &validation,
                              .pApplicationInfo = INFO(VkApplicationInfo, APPLICATION_INFO,
                                                       .apiVersion = VK_API_VERSION_1_3)),
                         NULL, &instance);
    if (result != VK_SUCCESS) {
        fputs("this test needs vulkan-validationlayers and mesa-vulkan-drivers\n", stderr);
        exit(EXIT_FAILURE);
    }
    require(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical) >= 0 && physical);
    const char *extension = VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME;
    VkPhysicalDeviceFeatures features = {.vertexPipelineStoresAndAtomics = VK_TRUE,
                                         .fragmentStoresAndAtomics = VK_TRUE};
    must(vkCreateDevice(
        physical,
        INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO,
             .pNext = INFO(VkPhysicalDeviceVulkan13Features, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                           .dynamicRendering = VK_TRUE),
             .queueCreateInfoCount = 1,
             .pQueueCreateInfos = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO,
                                       .queueCount = 1, .pQueuePriorities = &(float){1}),
             .enabledExtensionCount = 1, .ppEnabledExtensionNames = &extension,
             .pEnabledFeatures = &features),
        NULL, &device));
}

static void create_buffer(void)
{
    must(vkCreateBuffer(device,
                        INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO,
                             .size = RESULTS * sizeof *results,
                             .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT),
                        NULL, &buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
    uint32_t type = 0;
    while (!(kinds.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
        type++;
    must(vkAllocateMemory(device,
                          INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO,
                               .allocationSize = needs.size, .memoryTypeIndex = type),
                          NULL, &memory));
    must(vkBindBufferMemory(device, buffer, memory, 0));
    must(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&results));
}

static void create_layouts(void)
{
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                            VK_SHADER_STAGE_ALL, NULL};
    must(vkCreateDescriptorSetLayout(
        device,
        INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
             .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR, .bindingCount = 1,
             .pBindings = &binding),
        NULL, &set_layout));
    must(vkCreatePipelineLayout(device,
                                INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO,
                                     .setLayoutCount = 1, .pSetLayouts = &set_layout),
                                NULL, &layout));
}

static VkPipelineShaderStageCreateInfo load_stage(const char *shader, VkShaderStageFlagBits kind,
                                                  const VkSpecializationInfo *values)
{
    Code code;
    code_load(&code, shader);
    VkShaderModule module;
    must(vkCreateShaderModule(device,
                              INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO,
                                   .codeSize = code.size, .pCode = code.words),
                              NULL, &module));
    return *INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind,
                 .module = module, .pName = "main", .pSpecializationInfo = values);
}

static void build_graphics(const VkSpecializationInfo *values)
{
    VkPipelineShaderStageCreateInfo stages[] = {
        load_stage("vert", VK_SHADER_STAGE_VERTEX_BIT, values),
        load_stage("frag", VK_SHADER_STAGE_FRAGMENT_BIT, NULL)};
    const VkGraphicsPipelineCreateInfo *info =
        INFO(VkGraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO,
             .pNext = INFO(VkPipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO),
             .stageCount = 2, .pStages = stages, .layout = layout,
             .pVertexInputState = INFO(VkPipelineVertexInputStateCreateInfo,
                                       PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO),
             .pInputAssemblyState = INFO(VkPipelineInputAssemblyStateCreateInfo,
                                         PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                         .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
             .pViewportState =
                 INFO(VkPipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                      .viewportCount = 1, .pViewports = &(VkViewport){.width = 1, .height = 1},
                      .scissorCount = 1, .pScissors = &(VkRect2D){.extent = {1, 1}}),
             .pRasterizationState = INFO(VkPipelineRasterizationStateCreateInfo,
                                         PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1),
             .pMultisampleState =
                 INFO(VkPipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT));
    VkPipeline pipeline;
    must(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, info, NULL, &pipeline));
    vkDestroyShaderModule(device, stages[0].module, NULL);
    vkDestroyShaderModule(device, stages[1].module, NULL);
    vkDestroyPipeline(device, pipeline, NULL);
}

static void dispatch(VkPipeline pipeline)
{
    VkCommandBuffer commands;
    must(vkAllocateCommandBuffers(device,
                                  INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandPool = pool, .commandBufferCount = 1),
                                  &commands));
    must(vkBeginCommandBuffer(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO)));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    PFN_vkCmdPushDescriptorSetKHR push =
        (PFN_vkCmdPushDescriptorSetKHR)vkGetDeviceProcAddr(device, "vkCmdPushDescriptorSetKHR");
    push(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1,
         INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .descriptorCount = 1,
              .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
              .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, VK_WHOLE_SIZE}));
    vkCmdDispatch(commands, 1, 1, 1);
    vkCmdPipelineBarrier(
        commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
        INFO(VkMemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
             .dstAccessMask = VK_ACCESS_HOST_READ_BIT),
        0, NULL, 0, NULL);
    must(vkEndCommandBuffer(commands));
    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    must(vkQueueSubmit(
        queue, 1,
        INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands),
        VK_NULL_HANDLE));
    must(vkQueueWaitIdle(queue));
}

static void run_compute(const VkSpecializationInfo *values)
{
    const VkComputePipelineCreateInfo *info =
        INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO, .layout = layout,
             .stage = load_stage("comp", VK_SHADER_STAGE_COMPUTE_BIT, values));
    VkPipeline pipeline;
    must(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, info, NULL, &pipeline));
    vkDestroyShaderModule(device, info->stage.module, NULL);
    dispatch(pipeline);
    vkDestroyPipeline(device, pipeline, NULL);
    printf("%u %u %u %u\n", results[0], results[1], results[2], results[3]);
}

int main(int argc, char **argv)
{
    require(argc > 2);
    shader_folder = argv[1];
    open_device();
    create_buffer();
    create_layouts();
    must(vkCreateCommandPool(device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO), NULL,
                             &pool));
    for (int i = 2; i < argc; i++) {
        uint32_t value = (uint32_t)strtoul(argv[i], NULL, 10);
        VkSpecializationInfo values = {1, &(VkSpecializationMapEntry){SPEC_ID, 0, sizeof value},
                                       sizeof value, &value};
        build_graphics(&values);
        run_compute(&values);
    }
    vkDestroyCommandPool(device, pool, NULL);
    vkDestroyPipelineLayout(device, layout, NULL);
    vkDestroyDescriptorSetLayout(device, set_layout, NULL);
    vkDestroyBuffer(device, buffer, NULL);
    vkFreeMemory(device, memory, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
    return 0;
}
