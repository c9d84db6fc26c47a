/* Creates a run's buffer, images and samplers, and moves texels between them. */
#include "tools/verify/execution.h"

#include <string.h>

static void allocate(Execution *run, VkMemoryRequirements needs, VkMemoryPropertyFlags properties,
                     const void *next, VkDeviceMemory *memory)
{
    const VkPhysicalDeviceMemoryProperties *offered = &run->device->memory;
    for (uint32_t i = 0; i < offered->memoryTypeCount; i++) {
        if (!(needs.memoryTypeBits >> i & 1) ||
            (offered->memoryTypes[i].propertyFlags & properties) != properties)
            continue;
        VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, next, needs.size, i};
        DEVICE_CALL(run, AllocateMemory, &info, NULL, memory);
        return;
    }
    FAIL(run->arena, "the device has no suitable memory type");
}

static void create_buffer(Execution *run, size_t size)
{
    const DeviceFeatures *features = &run->device->features;
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                 VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT,
    };
    VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO};
    if (features->feedback.transformFeedback)
        info.usage |= VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT;
    if (features->v12.bufferDeviceAddress) {
        info.usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
        flags.flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT;
    }
    DEVICE_CALL(run, CreateBuffer, &info, NULL, &run->buffer);
    VkMemoryRequirements needs;
    run->device->GetBufferMemoryRequirements(run->device->handle, run->buffer, &needs);
    void *mapped = NULL;
    allocate(run, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
             &flags, &run->buffer_memory);
    DEVICE_CALL(run, BindBufferMemory, run->buffer, run->buffer_memory, 0);
    DEVICE_CALL(run, MapMemory, run->buffer_memory, 0, VK_WHOLE_SIZE, 0, &mapped);
    run->mapped = mapped;
}

static VkImageUsageFlags image_usage(const Resource *resource)
{
    if (resource->role == ROLE_COLOR_TARGET)
        return VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    if (resource->role == ROLE_DEPTH_TARGET)
        return VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    if (resource->descriptor == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
        return VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
    return resource->writable ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT;
}

static VkImageType image_type(VkImageViewType view)
{
    if (view == VK_IMAGE_VIEW_TYPE_1D || view == VK_IMAGE_VIEW_TYPE_1D_ARRAY)
        return VK_IMAGE_TYPE_1D;
    return view == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
}

static VkImageSubresourceRange whole_image(const Resource *resource)
{
    return (VkImageSubresourceRange){
        .aspectMask = resource->format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                               : VK_IMAGE_ASPECT_COLOR_BIT,
        .levelCount = resource->image.levels,
        .layerCount = resource->image.layers,
    };
}

static void create_image(Execution *run, const Resource *resource, ResourceObjects *objects)
{
    const Device *device = run->device;
    const ImageShape *shape = &resource->image;
    bool is_cube =
        shape->view == VK_IMAGE_VIEW_TYPE_CUBE || shape->view == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = is_cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = image_type(shape->view),
        .format = resource->format,
        .extent = shape->extent,
        .mipLevels = shape->levels,
        .arrayLayers = shape->layers,
        .samples = shape->multisampled ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT,
        .usage = image_usage(resource) | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                 VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    VkImageFormatProperties offered;
    if (device->GetPhysicalDeviceImageFormatProperties(device->physical, info.format,
                                                       info.imageType, info.tiling, info.usage,
                                                       info.flags, &offered) != VK_SUCCESS ||
        !(offered.sampleCounts & info.samples))
        FAIL(run->arena, "the device has no such image in VkFormat %d", info.format);
    DEVICE_CALL(run, CreateImage, &info, NULL, &objects->image);
    VkMemoryRequirements needs;
    device->GetImageMemoryRequirements(device->handle, objects->image, &needs);
    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = objects->image,
        .viewType = shape->view,
        .format = resource->format,
        .subresourceRange = whole_image(resource),
    };
    allocate(run, needs, 0, NULL, &objects->memory);
    DEVICE_CALL(run, BindImageMemory, objects->image, objects->memory, 0);
    DEVICE_CALL(run, CreateImageView, &view, NULL, &objects->view);
}

static void create_sampler(Execution *run, const Resource *resource, VkSampler *sampler)
{
    VkFilter filter = resource->filters ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = filter,
        .minFilter = filter,
        .mipmapMode =
            resource->filters ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .compareEnable = resource->compares_depth,
        .compareOp = VK_COMPARE_OP_LESS,
        .maxLod = VK_LOD_CLAMP_NONE,
    };
    DEVICE_CALL(run, CreateSampler, &info, NULL, sampler);
}

static void create_descriptor_objects(Execution *run, const Resource *resource,
                                      ResourceObjects *objects)
{
    VkBufferViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
        .buffer = run->buffer,
        .format = resource->format,
        .offset = resource->offset,
        .range = resource->size,
    };
    switch (resource->descriptor) {
    case VK_DESCRIPTOR_TYPE_SAMPLER:
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
        create_sampler(run, resource, &objects->sampler);
        break;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
        DEVICE_CALL(run, CreateBufferView, &view, NULL, &objects->texels);
        break;
    default:
        break;
    }
}

void execution_create_resources(Execution *run, size_t memory_size)
{
    create_buffer(run, memory_size);
    for (uint32_t i = 0; i < run->plan->resource_count; i++) {
        const Resource *resource = &run->plan->resources[i];
        if (resource->image.layers)
            create_image(run, resource, &run->objects[i]);
        if (resource->role == ROLE_DESCRIPTOR)
            create_descriptor_objects(run, resource, &run->objects[i]);
    }
}

static void copy_levels(const Execution *run, const Resource *resource, bool to_image)
{
    VkImage image = execution_objects(run, resource)->image;
    VkBufferImageCopy copy = {.bufferOffset = resource->offset};
    for (uint32_t level = 0; level < resource->image.levels; level++) {
        copy.imageSubresource = (VkImageSubresourceLayers){whole_image(resource).aspectMask, level,
                                                           0, resource->image.layers};
        copy.imageExtent = image_level_extent(&resource->image, level);
        if (to_image)
            run->device->CmdCopyBufferToImage(run->commands, run->buffer, image,
                                              VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
        else
            run->device->CmdCopyImageToBuffer(run->commands, image, VK_IMAGE_LAYOUT_GENERAL,
                                              run->buffer, 1, &copy);
        copy.bufferOffset += image_level_size(&resource->image, level);
    }
}

/* Every image stays in the general layout from here on. */
static void upload_image(const Execution *run, const Resource *resource)
{
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = execution_objects(run, resource)->image,
        .subresourceRange = whole_image(resource),
    };
    run->device->CmdPipelineBarrier(run->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                                    VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1,
                                    &barrier);
    if (!resource->image.multisampled) {
        copy_levels(run, resource, true);
        return;
    }
    /* Nothing can be copied into a multisampled image, so it gets its first texel all over. */
    VkClearColorValue color;
    memcpy(&color, run->mapped + resource->offset, sizeof color);
    run->device->CmdClearColorImage(run->commands, barrier.image, VK_IMAGE_LAYOUT_GENERAL, &color,
                                    1, &barrier.subresourceRange);
}

void execution_upload_images(const Execution *run)
{
    for (EACH_RESOURCE(resource, run->plan)) {
        if (resource->image.layers)
            upload_image(run, resource);
    }
}

void execution_download_images(const Execution *run)
{
    for (EACH_RESOURCE(resource, run->plan)) {
        if (resource->image.layers && resource->writable)
            copy_levels(run, resource, false);
    }
}
