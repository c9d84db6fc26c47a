/* Creates a run's descriptor sets and pipeline layout, and binds them with the push constants. */
#include "tools/verify/execution.h"

static void create_set_layout(Execution *run, uint32_t set)
{
    VkDescriptorSetLayoutBinding bindings[PLAN_MAX_RESOURCES];
    uint32_t count = 0;
    for (EACH_RESOURCE(resource, run->plan)) {
        if (resource->role != ROLE_DESCRIPTOR || resource->set != set)
            continue;
        count -= resource->element > 0 && count > 0; /* a later element redoes its binding */
        bindings[count++] = (VkDescriptorSetLayoutBinding){
            .binding = resource->binding,
            .descriptorType = resource->descriptor,
            .descriptorCount = resource->element + 1,
            .stageFlags = run->plan->stage,
        };
    }
    VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count,
        .pBindings = bindings,
    };
    DEVICE_CALL(run, CreateDescriptorSetLayout, &info, NULL, &run->set_layouts[set]);
}

static void create_layout(Execution *run)
{
    for (uint32_t set = 0; set < run->set_count; set++)
        create_set_layout(run, set);
    const Resource *push = plan_find(run->plan, ROLE_PUSH_CONSTANTS, 0, 0);
    VkPushConstantRange range = {.stageFlags = run->plan->stage, .size = push ? push->size : 0};
    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = run->set_count,
        .pSetLayouts = run->set_layouts,
        .pushConstantRangeCount = push ? 1 : 0,
        .pPushConstantRanges = &range,
    };
    DEVICE_CALL(run, CreatePipelineLayout, &info, NULL, &run->layout);
}

static void allocate_sets(Execution *run)
{
    VkDescriptorPoolSize sizes[PLAN_MAX_RESOURCES];
    VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = run->set_count,
        .pPoolSizes = sizes,
    };
    for (EACH_RESOURCE(resource, run->plan)) {
        if (resource->role == ROLE_DESCRIPTOR)
            sizes[pool.poolSizeCount++] = (VkDescriptorPoolSize){resource->descriptor, 1};
    }
    DEVICE_CALL(run, CreateDescriptorPool, &pool, NULL, &run->descriptor_pool);
    VkDescriptorSetAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = run->descriptor_pool,
        .descriptorSetCount = run->set_count,
        .pSetLayouts = run->set_layouts,
    };
    DEVICE_CALL(run, AllocateDescriptorSets, &info, run->sets);
}

/* Vulkan reads whichever of the three descriptions suits the descriptor's type. */
static void write_descriptor(const Execution *run, const Resource *resource)
{
    const ResourceObjects *objects = execution_objects(run, resource);
    VkDescriptorImageInfo image = {objects->sampler, objects->view, VK_IMAGE_LAYOUT_GENERAL};
    VkDescriptorBufferInfo buffer = {run->buffer, resource->offset, resource->size};
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = run->sets[resource->set],
        .dstBinding = resource->binding,
        .dstArrayElement = resource->element,
        .descriptorCount = 1,
        .descriptorType = resource->descriptor,
        .pImageInfo = &image,
        .pBufferInfo = &buffer,
        .pTexelBufferView = &objects->texels,
    };
    run->device->UpdateDescriptorSets(run->device->handle, 1, &write, 0, NULL);
}

void execution_create_descriptors(Execution *run)
{
    for (EACH_RESOURCE(resource, run->plan)) {
        if (resource->role == ROLE_DESCRIPTOR && resource->set >= run->set_count)
            run->set_count = resource->set + 1;
    }
    create_layout(run);
    if (run->set_count)
        allocate_sets(run);
    for (EACH_RESOURCE(resource, run->plan)) {
        if (resource->role == ROLE_DESCRIPTOR)
            write_descriptor(run, resource);
    }
}

void execution_bind_descriptors(const Execution *run, VkPipelineBindPoint point)
{
    const Resource *push = plan_find(run->plan, ROLE_PUSH_CONSTANTS, 0, 0);
    if (run->set_count)
        run->device->CmdBindDescriptorSets(run->commands, point, run->layout, 0, run->set_count,
                                           run->sets, 0, NULL);
    if (push)
        run->device->CmdPushConstants(run->commands, run->layout, run->plan->stage, 0, push->size,
                                      run->mapped + push->offset);
}
