/* The course of one run: create, record, submit, read back, destroy. */
#include "tools/verify/execution.h"

#include <stdio.h>

void execution_create_shader(Execution *run, VerifyModule code, VkShaderModule *shader)
{
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = code.size,
        .pCode = code.code,
    };
    DEVICE_CALL(run, CreateShaderModule, &info, NULL, shader);
}

void execution_create_pipeline(Execution *run)
{
    const Plan *plan = run->plan;
    VkSpecializationInfo constants = {
        .mapEntryCount = plan->constant_count,
        .pMapEntries = plan->constants,
        .dataSize = plan->constant_count * sizeof plan->constant_values[0],
        .pData = plan->constant_values,
    };
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = plan->stage,
        .module = run->shader,
        .pName = plan->entry,
        .pSpecializationInfo = &constants,
    };
    if (plan->stage != VK_SHADER_STAGE_COMPUTE_BIT) {
        execution_create_graphics_pipeline(run, stage);
        return;
    }
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = stage,
        .layout = run->layout,
    };
    DEVICE_CALL(run, CreateComputePipelines, VK_NULL_HANDLE, 1, &info, NULL, &run->pipeline);
}

static void create_command_pool(Execution *run)
{
    VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .queueFamilyIndex = run->device->queue_family,
    };
    DEVICE_CALL(run, CreateCommandPool, &pool, NULL, &run->command_pool);
}

static void begin_commands(Execution *run)
{
    VkCommandBufferAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = run->command_pool,
        .commandBufferCount = 1,
    };
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    DEVICE_CALL(run, AllocateCommandBuffers, &allocation, &run->commands);
    device_check("BeginCommandBuffer", run->device->BeginCommandBuffer(run->commands, &begin),
                 run->arena);
}

static void wait_for_everything(const Execution *run)
{
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask =
            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT,
    };
    run->device->CmdPipelineBarrier(run->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
                                    0, 1, &barrier, 0, NULL, 0, NULL);
}

static void record_commands(const Execution *run)
{
    const Plan *plan = run->plan;
    bool is_compute = plan->stage == VK_SHADER_STAGE_COMPUTE_BIT;
    VkPipelineBindPoint point =
        is_compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
    execution_upload_images(run);
    wait_for_everything(run);
    run->device->CmdBindPipeline(run->commands, point, run->pipeline);
    execution_bind_descriptors(run, point);
    if (is_compute)
        run->device->CmdDispatch(run->commands, plan->groups[0], plan->groups[1], plan->groups[2]);
    else
        execution_draw(run);
    wait_for_everything(run);
    execution_download_images(run);
    wait_for_everything(run);
}

static void submit(Execution *run)
{
    const Device *device = run->device;
    VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &run->commands,
    };
    device_check("EndCommandBuffer", device->EndCommandBuffer(run->commands), run->arena);
    device_check("QueueSubmit", device->QueueSubmit(device->queue, 1, &info, VK_NULL_HANDLE),
                 run->arena);
    device_check("QueueWaitIdle", device->QueueWaitIdle(device->queue), run->arena);
}

static VkDeviceAddress buffer_address(const Execution *run)
{
    VkBufferDeviceAddressInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
        .buffer = run->buffer,
    };
    if (!run->device->features.v12.bufferDeviceAddress)
        return 0;
    return run->device->GetBufferDeviceAddress(run->device->handle, &info);
}

/* Turns offsets into device addresses, or back, so that results do not depend on placement. */
static void move_addresses(Memory *memory, uint64_t distance)
{
    for (size_t at = 0; at < memory->size; at++) {
        if (memory->scalars[at] != SCALAR_ADDRESS)
            continue;
        uint64_t address = scalar_bits(SCALAR_ADDRESS, memory->bytes + at);
        address += address ? distance : 0;
        memcpy(memory->bytes + at, &address, sizeof address);
    }
}

static void perform(Execution *run, Memory *memory)
{
    VkDeviceAddress base = buffer_address(run);
    move_addresses(memory, base);
    memcpy(run->mapped, memory->bytes, memory->size);
    begin_commands(run);
    record_commands(run);
    submit(run);
    memcpy(memory->bytes, run->mapped, memory->size);
    move_addresses(memory, -base);
}

static bool execute(Execution *run, VerifyModule code, Memory *memory, const Repetition *repetition)
{
    if (setjmp(run->arena->failure->jump))
        return false;
    device_check_support(run->device, run->plan, run->arena);
    execution_create_resources(run, memory->size);
    execution_create_descriptors(run);
    execution_create_shader(run, code, &run->shader);
    execution_create_pipeline(run);
    create_command_pool(run);
    do
        perform(run, memory);
    while (repetition && repetition->goes_on(repetition->context, memory));
    return true;
}

static void destroy_objects(const Execution *run)
{
    const Device *device = run->device;
    VkDevice handle = device->handle;
    device->DestroyCommandPool(handle, run->command_pool, NULL);
    device->DestroyPipeline(handle, run->pipeline, NULL);
    device->DestroyFramebuffer(handle, run->framebuffer, NULL);
    device->DestroyRenderPass(handle, run->render_pass, NULL);
    device->DestroyShaderModule(handle, run->shader, NULL);
    device->DestroyShaderModule(handle, run->passthrough, NULL);
    device->DestroyDescriptorPool(handle, run->descriptor_pool, NULL);
    device->DestroyPipelineLayout(handle, run->layout, NULL);
    for (uint32_t set = 0; set < run->set_count; set++)
        device->DestroyDescriptorSetLayout(handle, run->set_layouts[set], NULL);
    for (EACH_RESOURCE(resource, run->plan)) {
        const ResourceObjects *objects = execution_objects(run, resource);
        device->DestroySampler(handle, objects->sampler, NULL);
        device->DestroyBufferView(handle, objects->texels, NULL);
        device->DestroyImageView(handle, objects->view, NULL);
        device->DestroyImage(handle, objects->image, NULL);
        device->FreeMemory(handle, objects->memory, NULL);
    }
    device->DestroyBuffer(handle, run->buffer, NULL);
    device->FreeMemory(handle, run->buffer_memory, NULL);
}

bool execution_run(const Device *device, const Plan *plan, VerifyModule code, Memory *memory,
                   const Repetition *repetition, char *reason)
{
    Failure failure = {.message = ""};
    Arena arena = {.failure = &failure};
    Execution run = {.device = device, .plan = plan, .arena = &arena};
    bool done = execute(&run, code, memory, repetition);
    snprintf(reason, VERIFY_REASON_SIZE, "%s", failure.message);
    destroy_objects(&run);
    arena_free(&arena);
    return done;
}
