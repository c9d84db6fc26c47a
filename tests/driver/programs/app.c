#include "tests/driver/programs/app.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

void app_check(bool holds, const char *text)
{
    if (holds)
        return;
    fprintf(stderr, "failed: %s\n", text);
    exit(EXIT_FAILURE);
}

static void open_device(App *app, const char *const *extensions, const void *features)
{
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    vkEnumeratePhysicalDevices(app->instance, &(uint32_t){1}, &physical);
    app_check(physical != VK_NULL_HANDLE, "finding a device; mesa-vulkan-drivers has one");
    uint32_t count = 0;
    while (extensions[count])
        count++;
    VkPhysicalDeviceFeatures basic = {.vertexPipelineStoresAndAtomics = VK_TRUE,
                                      .fragmentStoresAndAtomics = VK_TRUE,
                                      .occlusionQueryPrecise = VK_TRUE};
    must(vkCreateDevice(
        physical,
        INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .pNext = features, .queueCreateInfoCount = 1,
             .pQueueCreateInfos = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO,
                                       .queueCount = 1, .pQueuePriorities = &(float){1}),
             .enabledExtensionCount = count, .ppEnabledExtensionNames = extensions,
             .pEnabledFeatures = &basic),
        NULL, &app->device));
}

static void create_layouts(App *app)
{
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                            VK_SHADER_STAGE_ALL, NULL};
    must(vkCreateDescriptorSetLayout(app->device,
                                     INFO(VkDescriptorSetLayoutCreateInfo,
                                          DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1,
                                          .pBindings = &binding),
                                     NULL, &app->set_layout));
    VkPushConstantRange range = {VK_SHADER_STAGE_VERTEX_BIT, 0, PUSH_BYTES};
    must(vkCreatePipelineLayout(app->device,
                                INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO,
                                     .setLayoutCount = 1, .pSetLayouts = &app->set_layout,
                                     .pushConstantRangeCount = 1, .pPushConstantRanges = &range),
                                NULL, &app->layout));
}

static void create_render_pass(App *app)
{
    VkAttachmentReference use = {0, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    VkAttachmentDescription depth = {.format = DEPTH_FORMAT,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                     .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                     .finalLayout = use.layout};
    VkSubpassDescription subpass = {.pDepthStencilAttachment = &use};
    must(vkCreateRenderPass(app->device,
                            INFO(VkRenderPassCreateInfo, RENDER_PASS_CREATE_INFO,
                                 .attachmentCount = 1, .pAttachments = &depth, .subpassCount = 1,
                                 .pSubpasses = &subpass),
                            NULL, &app->render_pass));
}

App app_open(uint32_t api_version, const char *const *extensions, const void *features)
{
    App app = {0};
    must(vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO,
                               .pApplicationInfo = INFO(VkApplicationInfo, APPLICATION_INFO,
                                                        .apiVersion = api_version)),
                          NULL, &app.instance));
    open_device(&app, extensions, features);
    create_layouts(&app);
    create_render_pass(&app);
    return app;
}

void app_close(const App *app)
{
    vkDestroyPipelineCache(app->device, app->cache, NULL);
    vkDestroyRenderPass(app->device, app->render_pass, NULL);
    vkDestroyPipelineLayout(app->device, app->layout, NULL);
    vkDestroyDescriptorSetLayout(app->device, app->set_layout, NULL);
    vkDestroyDevice(app->device, NULL);
    vkDestroyInstance(app->instance, NULL);
}

FileBytes app_read(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (FileBytes){0};
    FileBytes bytes = {malloc((size_t)status.st_size), (size_t)status.st_size};
    FILE *file = fopen(path, "rb");
    require(file && bytes.data && fread(bytes.data, bytes.size, 1, file) == 1 && fclose(file) == 0);
    return bytes;
}

void app_write(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    require(file && fwrite(data, size, 1, file) == 1 && fclose(file) == 0);
}

VkShaderModule app_module(const App *app, FileBytes code)
{
    require(code.size > 0);
    VkShaderModule module = VK_NULL_HANDLE;
    must(vkCreateShaderModule(app->device,
                              INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO,
                                   .codeSize = code.size, .pCode = code.data),
                              NULL, &module));
    return module;
}

VkSpecializationInfo app_specialization(const uint32_t *value)
{
    static const VkSpecializationMapEntry entry = {.constantID = 7, .size = sizeof *value};
    return (VkSpecializationInfo){1, &entry, sizeof *value, value};
}

VkPipeline app_graphics_pipeline(const App *app, VkGraphicsPipelineCreateInfo info,
                                 VkCompareOp test)
{
    info.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO;
    info.layout = app->layout;
    info.renderPass = app->render_pass;
    info.pVertexInputState =
        INFO(VkPipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO);
    info.pInputAssemblyState =
        INFO(VkPipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
             .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    info.pViewportState =
        INFO(VkPipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO,
             .viewportCount = 1, .pViewports = &(VkViewport){0, 0, IMAGE_SIDE, IMAGE_SIDE, 0, 1},
             .scissorCount = 1, .pScissors = &(VkRect2D){.extent = {IMAGE_SIDE, IMAGE_SIDE}});
    const VkPipelineRasterizationStateCreateInfo *rasterization =
        INFO(VkPipelineRasterizationStateCreateInfo, PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
             .lineWidth = 1);
    const VkPipelineMultisampleStateCreateInfo *samples =
        INFO(VkPipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
             .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT);
    info.pRasterizationState = info.pRasterizationState ? info.pRasterizationState : rasterization;
    info.pMultisampleState = info.pMultisampleState ? info.pMultisampleState : samples;
    info.pDepthStencilState =
        INFO(VkPipelineDepthStencilStateCreateInfo, PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
             .depthTestEnable = VK_TRUE, .depthWriteEnable = VK_TRUE, .depthCompareOp = test);
    VkPipeline pipeline = VK_NULL_HANDLE;
    must(vkCreateGraphicsPipelines(app->device, app->cache, 1, &info, NULL, &pipeline));
    return pipeline;
}
