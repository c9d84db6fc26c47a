/*
 * depth-app draw FIRST.spv SECOND.spv: a depth pre-pass with the first vertex shader, which the
 * layer leaves alone, then the second with the test EQUAL. Prints how many pixels each drew.
 * depth-app code SHADER.spv: prints the machine code that the driver makes of it.
 */
#include "tests/driver/programs/app.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 32, BONES = 3, PASSES = 2, MOST_REPRESENTATIONS = 8, MOST_TEXT = 1 << 20 };

typedef struct Target {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    VkFramebuffer framebuffer;
} Target;

static VkPipeline create_pipeline(const App *app, const char *path, VkPipelineCreateFlags flags,
                                  VkCompareOp test)
{
    FileBytes code = app_read(path);
    uint32_t bones = BONES;
    VkSpecializationInfo values = app_specialization(&bones);
    const VkPipelineShaderStageCreateInfo *stage =
        INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
             .stage = VK_SHADER_STAGE_VERTEX_BIT, .module = app_module(app, code), .pName = "main",
             .pSpecializationInfo = &values);
    VkGraphicsPipelineCreateInfo info = {.flags = flags, .stageCount = 1, .pStages = stage};
    VkPipeline pipeline = app_graphics_pipeline(app, info, test);
    vkDestroyShaderModule(app->device, stage->module, NULL);
    free(code.data);
    return pipeline;
}

static Target create_target(const App *app)
{
    Target target = {0};
    must(vkCreateImage(app->device,
                       INFO(VkImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D,
                            .format = DEPTH_FORMAT, .extent = {IMAGE_SIDE, IMAGE_SIDE, 1},
                            .mipLevels = 1, .arrayLayers = 1, .samples = VK_SAMPLE_COUNT_1_BIT,
                            .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT),
                       NULL, &target.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(app->device, target.image, &needs);
    must(vkAllocateMemory(app->device,
                          INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO,
                               .allocationSize = needs.size,
                               .memoryTypeIndex = (uint32_t)__builtin_ctz(needs.memoryTypeBits)),
                          NULL, &target.memory));
    must(vkBindImageMemory(app->device, target.image, target.memory, 0));
    must(
        vkCreateImageView(app->device,
                          INFO(VkImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = target.image,
                               .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = DEPTH_FORMAT,
                               .subresourceRange = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1}),
                          NULL, &target.view));
    must(vkCreateFramebuffer(app->device,
                             INFO(VkFramebufferCreateInfo, FRAMEBUFFER_CREATE_INFO,
                                  .renderPass = app->render_pass, .attachmentCount = 1,
                                  .pAttachments = &target.view, .width = IMAGE_SIDE,
                                  .height = IMAGE_SIDE, .layers = 1),
                             NULL, &target.framebuffer));
    return target;
}

static void destroy_target(const App *app, Target target)
{
    vkDestroyFramebuffer(app->device, target.framebuffer, NULL);
    vkDestroyImageView(app->device, target.view, NULL);
    vkDestroyImage(app->device, target.image, NULL);
    vkFreeMemory(app->device, target.memory, NULL);
}

static void record(const App *app, VkCommandBuffer commands, Target target, VkQueryPool queries,
                   const VkPipeline pipelines[PASSES])
{
    struct {
        float model_and_wind[20];
        uint32_t columns;
    } scene = {.columns = COLUMNS};
    for (int i = 0; i < 20; i++)
        scene.model_and_wind[i] = (float)(i * 7 % 13 - 6) / 7.3F;
    must(vkBeginCommandBuffer(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO)));
    vkCmdResetQueryPool(commands, queries, 0, PASSES);
    vkCmdBeginRenderPass(commands,
                         INFO(VkRenderPassBeginInfo, RENDER_PASS_BEGIN_INFO,
                              .renderPass = app->render_pass, .framebuffer = target.framebuffer,
                              .renderArea.extent = {IMAGE_SIDE, IMAGE_SIDE}, .clearValueCount = 1,
                              .pClearValues = &(VkClearValue){.depthStencil.depth = 1}),
                         VK_SUBPASS_CONTENTS_INLINE);
    vkCmdPushConstants(commands, app->layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof scene, &scene);
    for (uint32_t pass = 0; pass < PASSES; pass++) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines[pass]);
        vkCmdBeginQuery(commands, queries, pass, VK_QUERY_CONTROL_PRECISE_BIT);
        vkCmdDraw(commands, 3 * COLUMNS * COLUMNS, 1, 0, 0);
        vkCmdEndQuery(commands, queries, pass);
    }
    vkCmdEndRenderPass(commands);
    must(vkEndCommandBuffer(commands));
}

static void run_passes(const App *app, VkQueryPool queries, const VkPipeline pipelines[PASSES])
{
    Target target = create_target(app);
    VkCommandPool pool;
    must(vkCreateCommandPool(app->device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO),
                             NULL, &pool));
    VkCommandBuffer commands;
    must(vkAllocateCommandBuffers(app->device,
                                  INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandPool = pool, .commandBufferCount = 1),
                                  &commands));
    record(app, commands, target, queries, pipelines);
    VkQueue queue;
    vkGetDeviceQueue(app->device, 0, 0, &queue);
    must(vkQueueSubmit(
        queue, 1,
        INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands),
        VK_NULL_HANDLE));
    must(vkQueueWaitIdle(queue));
    vkDestroyCommandPool(app->device, pool, NULL);
    destroy_target(app, target);
}

static void draw(const char *first, const char *second)
{
    App app = app_open(VK_API_VERSION_1_0, (const char *[]){NULL}, NULL);
    VkPipeline pipelines[PASSES] = {create_pipeline(&app, first,
                                                    VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT,
                                                    VK_COMPARE_OP_LESS),
                                    create_pipeline(&app, second, 0, VK_COMPARE_OP_EQUAL)};
    VkQueryPool queries;
    must(vkCreateQueryPool(app.device,
                           INFO(VkQueryPoolCreateInfo, QUERY_POOL_CREATE_INFO,
                                .queryType = VK_QUERY_TYPE_OCCLUSION, .queryCount = PASSES),
                           NULL, &queries));
    run_passes(&app, queries, pipelines);
    uint32_t pixels[PASSES];
    must(vkGetQueryPoolResults(app.device, queries, 0, PASSES, sizeof pixels, pixels,
                               sizeof *pixels, VK_QUERY_RESULT_WAIT_BIT));
    printf("%u %u\n", pixels[0], pixels[1]);
    vkDestroyQueryPool(app.device, queries, NULL);
    for (int pass = 0; pass < PASSES; pass++)
        vkDestroyPipeline(app.device, pipelines[pass], NULL);
    app_close(&app);
}

static void print_code(const char *path)
{
    App app = app_open(VK_API_VERSION_1_1,
                       (const char *[]){VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME, NULL},
                       INFO(VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR,
                            PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
                            .pipelineExecutableInfo = VK_TRUE));
    VkPipeline pipeline =
        create_pipeline(&app, path, VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR,
                        VK_COMPARE_OP_LESS);
    static char texts[MOST_REPRESENTATIONS][MOST_TEXT];
    VkPipelineExecutableInternalRepresentationKHR forms[MOST_REPRESENTATIONS];
    uint32_t count = MOST_REPRESENTATIONS;
    for (uint32_t i = 0; i < count; i++)
        forms[i] = *INFO(VkPipelineExecutableInternalRepresentationKHR,
                         PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR, .dataSize = MOST_TEXT,
                         .pData = texts[i]);
    must(EXTENSION_CALL(&app, vkGetPipelineExecutableInternalRepresentationsKHR)(
        app.device,
        INFO(VkPipelineExecutableInfoKHR, PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline),
        &count, forms));
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(forms[i].name, "Assembly") == 0)
            fputs(texts[i], stdout);
    vkDestroyPipeline(app.device, pipeline, NULL);
    app_close(&app);
}

int main(int argc, char **argv)
{
    if (argc == 4 && strcmp(argv[1], "draw") == 0) {
        draw(argv[2], argv[3]);
    } else {
        require(argc == 3 && strcmp(argv[1], "code") == 0);
        print_code(argv[2]);
    }
    return 0;
}
