/*
 * draw-stages FOLDER...: draws one triangle with each folder's stages, which are named vert.spv,
 * frag.spv and so on. Prints how many pixels of each picture differ from the one before, or from
 * black.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

#define INFO(Type, type, ...) (&(Type){.sType = VK_STRUCTURE_TYPE_##type, __VA_ARGS__})
#define must(call) check((call) == VK_SUCCESS, #call)
#define FORMAT VK_FORMAT_R32G32B32A32_SFLOAT

enum { SIDE = 16, PIXEL_BYTES = 16, MOST_WORDS = 1 << 16, STAGE_COUNT = 8 };

/* By the bit of each in VkShaderStageFlags. */
static const char *const stage_names[STAGE_COUNT] = {"vert", "tesc", "tese", "geom",
                                                     "frag", "comp", "task", "mesh"};

typedef struct Canvas {
    VkDevice device;
    VkPipelineLayout layout;
    VkCommandPool pool;
    VkImage image;
    VkImageView view;
    const unsigned char *pixels;
    VkSubresourceLayout rows;
} Canvas;

static const VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

static void check(bool holds, const char *text)
{
    if (holds)
        return;
    fprintf(stderr, "failed: %s\n", text);
    exit(EXIT_FAILURE);
}

static VkDevice open_device(void)
{
    VkInstance instance;
    must(vkCreateInstance(
        INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO,
             .pApplicationInfo =
                 INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3),
             .enabledLayerCount = 1,
             .ppEnabledLayerNames = (const char *[]){"VK_LAYER_KHRONOS_validation"}),
        NULL, &instance));
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical);
    check(physical != VK_NULL_HANDLE, "finding a device");
    void *features =
        INFO(VkPhysicalDeviceMeshShaderFeaturesEXT, PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT,
             .taskShader = VK_TRUE, .meshShader = VK_TRUE);
    features = INFO(VkPhysicalDeviceVulkan13Features, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, features,
                    .dynamicRendering = VK_TRUE, .maintenance4 = VK_TRUE);
    VkPhysicalDeviceFeatures basic = {.geometryShader = VK_TRUE,
                                      .tessellationShader = VK_TRUE,
                                      .shaderClipDistance = VK_TRUE,
                                      .sampleRateShading = VK_TRUE,
                                      .shaderFloat64 = VK_TRUE};
    VkDevice device;
    must(vkCreateDevice(
        physical,
        INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, features, .queueCreateInfoCount = 1,
             .pQueueCreateInfos = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO,
                                       .queueCount = 1, .pQueuePriorities = &(float){1}),
             .enabledExtensionCount = 1,
             .ppEnabledExtensionNames = (const char *[]){VK_EXT_MESH_SHADER_EXTENSION_NAME},
             .pEnabledFeatures = &basic),
        NULL, &device));
    return device;
}

/* Lavapipe's one type of memory is the host's. */
static void create_image(Canvas *canvas)
{
    VkDevice device = canvas->device;
    must(vkCreateImage(device,
                       INFO(VkImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D,
                            .format = FORMAT, .extent = {SIDE, SIDE, 1}, .mipLevels = 1,
                            .arrayLayers = 1, .samples = VK_SAMPLE_COUNT_1_BIT,
                            .tiling = VK_IMAGE_TILING_LINEAR,
                            .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT),
                       NULL, &canvas->image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, canvas->image, &needs);
    VkDeviceMemory memory;
    must(vkAllocateMemory(
        device, INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size),
        NULL, &memory));
    must(vkBindImageMemory(device, canvas->image, memory, 0));
    must(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&canvas->pixels));
    vkGetImageSubresourceLayout(device, canvas->image,
                                &(VkImageSubresource){.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT},
                                &canvas->rows);
    must(vkCreateImageView(device,
                           INFO(VkImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO,
                                .image = canvas->image, .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                .format = FORMAT, .subresourceRange = whole_image),
                           NULL, &canvas->view));
}

typedef struct Stages {
    VkPipelineShaderStageCreateInfo items[STAGE_COUNT];
    uint32_t count;
    VkShaderStageFlags present;
} Stages;

static Stages load_stages(VkDevice device, const char *folder)
{
    static uint32_t words[MOST_WORDS];
    Stages stages = {0};
    for (int bit = 0; bit < STAGE_COUNT; bit++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%s.spv", folder, stage_names[bit]);
        FILE *file = fopen(path, "rb");
        if (!file)
            continue;
        size_t size = fread(words, 1, sizeof words, file);
        fclose(file);
        VkPipelineShaderStageCreateInfo *stage = &stages.items[stages.count++];
        *stage = *INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
                       .stage = 1U << bit, .pName = "main");
        stages.present |= stage->stage;
        must(vkCreateShaderModule(device,
                                  INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO,
                                       .codeSize = size, .pCode = words),
                                  NULL, &stage->module));
    }
    return stages;
}

static VkPipeline create_pipeline(const Canvas *canvas, const Stages *stages)
{
    bool has_patches = stages->present & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
    const VkGraphicsPipelineCreateInfo *info = INFO(
        VkGraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO,
        INFO(VkPipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO,
             .colorAttachmentCount = 1, .pColorAttachmentFormats = &(VkFormat){FORMAT}),
        .stageCount = stages->count, .pStages = stages->items, .layout = canvas->layout,
        .pVertexInputState =
            INFO(VkPipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO),
        .pInputAssemblyState =
            INFO(VkPipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                 .topology = has_patches ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST
                                         : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pTessellationState =
            INFO(VkPipelineTessellationStateCreateInfo, PIPELINE_TESSELLATION_STATE_CREATE_INFO,
                 .patchControlPoints = 3),
        .pViewportState =
            INFO(VkPipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                 .viewportCount = 1, .pViewports = &(VkViewport){0, 0, SIDE, SIDE, 0, 1},
                 .scissorCount = 1, .pScissors = &(VkRect2D){.extent = {SIDE, SIDE}}),
        .pRasterizationState = INFO(VkPipelineRasterizationStateCreateInfo,
                                    PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1),
        .pMultisampleState =
            INFO(VkPipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                 .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
        .pColorBlendState =
            INFO(VkPipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                 .attachmentCount = 1,
                 .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF}));
    VkPipeline pipeline;
    must(vkCreateGraphicsPipelines(canvas->device, VK_NULL_HANDLE, 1, info, NULL, &pipeline));
    return pipeline;
}

static void record(const Canvas *canvas, VkCommandBuffer commands, const Stages *stages)
{
    must(vkBeginCommandBuffer(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO)));
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1,
                         INFO(VkImageMemoryBarrier, IMAGE_MEMORY_BARRIER,
                              .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = canvas->image,
                              .subresourceRange = whole_image));
    vkCmdBeginRendering(
        commands, INFO(VkRenderingInfo, RENDERING_INFO, .renderArea.extent = {SIDE, SIDE},
                       .layerCount = 1, .colorAttachmentCount = 1,
                       .pColorAttachments =
                           INFO(VkRenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO,
                                .imageView = canvas->view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR)));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, create_pipeline(canvas, stages));
    if (stages->present & VK_SHADER_STAGE_MESH_BIT_EXT)
        ((PFN_vkCmdDrawMeshTasksEXT)vkGetDeviceProcAddr(canvas->device, "vkCmdDrawMeshTasksEXT"))(
            commands, 1, 1, 1);
    else
        vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRendering(commands);
    must(vkEndCommandBuffer(commands));
}

static void draw(const Canvas *canvas, const char *folder)
{
    Stages stages = load_stages(canvas->device, folder);
    VkCommandBuffer commands;
    must(vkAllocateCommandBuffers(canvas->device,
                                  INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandPool = canvas->pool, .commandBufferCount = 1),
                                  &commands));
    record(canvas, commands, &stages);
    VkQueue queue;
    vkGetDeviceQueue(canvas->device, 0, 0, &queue);
    must(vkQueueSubmit(
        queue, 1,
        INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands),
        VK_NULL_HANDLE));
    must(vkQueueWaitIdle(queue));
}

/* Keeps the picture in `last`. */
static int count_changes(const Canvas *canvas, unsigned char last[SIDE * SIDE][PIXEL_BYTES])
{
    int changes = 0;
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        const unsigned char *pixel = canvas->pixels + canvas->rows.offset +
                                     i / SIDE * canvas->rows.rowPitch + i % SIDE * PIXEL_BYTES;
        changes += memcmp(last[i], pixel, PIXEL_BYTES) != 0;
        memcpy(last[i], pixel, PIXEL_BYTES);
    }
    return changes;
}

int main(int argc, char **argv)
{
    Canvas canvas = {.device = open_device()};
    create_image(&canvas);
    must(vkCreatePipelineLayout(canvas.device,
                                INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO), NULL,
                                &canvas.layout));
    must(vkCreateCommandPool(canvas.device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO),
                             NULL, &canvas.pool));
    unsigned char picture[SIDE * SIDE][PIXEL_BYTES] = {0};
    for (int i = 1; i < argc; i++) {
        draw(&canvas, argv[i]);
        printf("%d\n", count_changes(&canvas, picture));
    }
    /* The objects go with the process, before the libraries' own cleaning up can meet them. */
    fflush(stdout);
    _Exit(EXIT_SUCCESS);
}
