/* The render pass, pipeline and draw that run a vertex or fragment shader. */
#include "tools/verify/execution.h"

static const VkRect2D render_area = {.extent = {PLAN_IMAGE_SIDE, PLAN_IMAGE_SIDE}};

/* References by location or index; the gaps are unused. */
typedef struct References {
    VkAttachmentReference items[PLAN_MAX_LOCATIONS];
    uint32_t count;
} References;

typedef struct Attachments {
    VkAttachmentDescription descriptions[PLAN_MAX_RESOURCES];
    VkImageView views[PLAN_MAX_RESOURCES];
    uint32_t count;
    References colors;
    References inputs;
    References depth;
    VkPipelineColorBlendAttachmentState writes[PLAN_MAX_LOCATIONS];
} Attachments;

static void attach(const Execution *run, const Resource *resource, Attachments *attachments,
                   References *references, uint32_t index)
{
    while (references->count <= index)
        references->items[references->count++].attachment = VK_ATTACHMENT_UNUSED;
    references->items[index] = (VkAttachmentReference){attachments->count, VK_IMAGE_LAYOUT_GENERAL};
    attachments->views[attachments->count] = execution_objects(run, resource)->view;
    attachments->descriptions[attachments->count++] = (VkAttachmentDescription){
        .format = resource->format,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
        .finalLayout = VK_IMAGE_LAYOUT_GENERAL,
    };
}

static void list_attachments(const Execution *run, Attachments *attachments)
{
    for (EACH_RESOURCE(resource, run->plan)) {
        if (resource->role == ROLE_COLOR_TARGET) {
            attach(run, resource, attachments, &attachments->colors, resource->binding);
            attachments->writes[resource->binding].colorWriteMask = resource->component_mask;
        } else if (resource->role == ROLE_DEPTH_TARGET) {
            attach(run, resource, attachments, &attachments->depth, 0);
        } else if (resource->descriptor == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT) {
            attach(run, resource, attachments, &attachments->inputs, resource->attachment_index);
        }
    }
}

static void create_render_pass(Execution *run, const Attachments *attachments)
{
    VkSubpassDescription subpass = {
        .pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
        .inputAttachmentCount = attachments->inputs.count,
        .pInputAttachments = attachments->inputs.items,
        .colorAttachmentCount = attachments->colors.count,
        .pColorAttachments = attachments->colors.items,
        .pDepthStencilAttachment = attachments->depth.count ? attachments->depth.items : NULL,
    };
    VkRenderPassCreateInfo pass = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = attachments->count,
        .pAttachments = attachments->descriptions,
        .subpassCount = 1,
        .pSubpasses = &subpass,
    };
    DEVICE_CALL(run, CreateRenderPass, &pass, NULL, &run->render_pass);
    VkFramebufferCreateInfo framebuffer = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = run->render_pass,
        .attachmentCount = attachments->count,
        .pAttachments = attachments->views,
        .width = PLAN_IMAGE_SIDE,
        .height = PLAN_IMAGE_SIDE,
        .layers = 1,
    };
    DEVICE_CALL(run, CreateFramebuffer, &framebuffer, NULL, &run->framebuffer);
}

/* Each attribute has a vertex buffer binding of its own, numbered in the plan's order. */
typedef struct VertexInput {
    VkVertexInputBindingDescription bindings[PLAN_MAX_RESOURCES];
    VkVertexInputAttributeDescription attributes[PLAN_MAX_RESOURCES];
    VkPipelineVertexInputStateCreateInfo state;
} VertexInput;

static void describe_vertex_input(const Plan *plan, VertexInput *input)
{
    uint32_t count = 0;
    for (EACH_RESOURCE(resource, plan)) {
        if (resource->role != ROLE_ATTRIBUTE)
            continue;
        input->bindings[count] =
            (VkVertexInputBindingDescription){.binding = count, .stride = PLAN_LOCATION_SIZE};
        input->attributes[count] =
            (VkVertexInputAttributeDescription){resource->binding, count, resource->format, 0};
        count++;
    }
    input->state = (VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = count,
        .pVertexBindingDescriptions = input->bindings,
        .vertexAttributeDescriptionCount = count,
        .pVertexAttributeDescriptions = input->attributes,
    };
}

static const VkPipelineInputAssemblyStateCreateInfo triangles = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
};

static const VkViewport viewport = {0, 0, PLAN_IMAGE_SIDE, PLAN_IMAGE_SIDE, 0, 1};

static const VkPipelineViewportStateCreateInfo whole_target = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
    .viewportCount = 1,
    .pViewports = &viewport,
    .scissorCount = 1,
    .pScissors = &render_area,
};

static const VkPipelineMultisampleStateCreateInfo one_sample = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
};

static const VkPipelineDepthStencilStateCreateInfo always_write_depth = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
    .depthTestEnable = VK_TRUE,
    .depthWriteEnable = VK_TRUE,
    .depthCompareOp = VK_COMPARE_OP_ALWAYS,
};

static void create_pipeline(Execution *run, const Attachments *attachments,
                            const VkPipelineShaderStageCreateInfo *stages, uint32_t stage_count)
{
    VertexInput input;
    describe_vertex_input(run->plan, &input);
    VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .rasterizerDiscardEnable = run->plan->stage == VK_SHADER_STAGE_VERTEX_BIT,
        .lineWidth = 1,
    };
    VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = attachments->colors.count,
        .pAttachments = attachments->writes,
    };
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = stage_count,
        .pStages = stages,
        .pVertexInputState = &input.state,
        .pInputAssemblyState = &triangles,
        .pViewportState = &whole_target,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &one_sample,
        .pDepthStencilState = &always_write_depth,
        .pColorBlendState = &blend,
        .layout = run->layout,
        .renderPass = run->render_pass,
    };
    DEVICE_CALL(run, CreateGraphicsPipelines, VK_NULL_HANDLE, 1, &info, NULL, &run->pipeline);
}

void execution_create_graphics_pipeline(Execution *run, VkPipelineShaderStageCreateInfo stage)
{
    Attachments attachments = {0};
    list_attachments(run, &attachments);
    create_render_pass(run, &attachments);
    if (stage.stage == VK_SHADER_STAGE_VERTEX_BIT) {
        create_pipeline(run, &attachments, &stage, 1);
        return;
    }

    execution_create_shader(run, shaders_passthrough(run->arena, run->plan), &run->passthrough);
    VkPipelineShaderStageCreateInfo passthrough = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = VK_SHADER_STAGE_VERTEX_BIT,
        .module = run->passthrough,
        .pName = "main",
    };
    VkPipelineShaderStageCreateInfo stages[] = {passthrough, stage};
    create_pipeline(run, &attachments, stages, COUNT_OF(stages));
}

void execution_draw(const Execution *run)
{
    const Device *device = run->device;
    VkRenderPassBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = run->render_pass,
        .framebuffer = run->framebuffer,
        .renderArea = render_area,
    };
    device->CmdBeginRenderPass(run->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    uint32_t binding = 0;
    for (EACH_RESOURCE(resource, run->plan)) {
        VkDeviceSize offset = resource->offset;
        VkDeviceSize size = resource->size;
        if (resource->role == ROLE_ATTRIBUTE)
            device->CmdBindVertexBuffers(run->commands, binding++, 1, &run->buffer, &offset);
        if (resource->role == ROLE_CAPTURE)
            device->CmdBindTransformFeedbackBuffersEXT(run->commands, 0, 1, &run->buffer, &offset,
                                                       &size);
    }
    if (run->plan->capture_count)
        device->CmdBeginTransformFeedbackEXT(run->commands, 0, 0, NULL, NULL);
    device->CmdDraw(run->commands, run->plan->vertex_count, run->plan->instance_count, 0, 0);
    if (run->plan->capture_count)
        device->CmdEndTransformFeedbackEXT(run->commands, 0, 0, NULL, NULL);
    device->CmdEndRenderPass(run->commands);
}
