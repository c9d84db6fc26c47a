/* One run on the device, and the Vulkan objects that last as long as it does. */
#ifndef SPVCACHE_TOOLS_VERIFY_EXECUTION_H
#define SPVCACHE_TOOLS_VERIFY_EXECUTION_H

#include "tools/verify/device.h"
#include "tools/verify/shaders.h"

/* The objects behind one Resource; those that it does not need stay null. */
typedef struct ResourceObjects {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    VkBufferView texels;
    VkSampler sampler;
} ResourceObjects;

typedef struct Execution {
    const Device *device;
    const Plan *plan;
    Arena *arena;

    VkBuffer buffer; /* the run's whole Memory; every buffer resource is a range of it */
    VkDeviceMemory buffer_memory;
    uint8_t *mapped;
    ResourceObjects objects[PLAN_MAX_RESOURCES];

    uint32_t set_count;
    VkDescriptorSetLayout set_layouts[PLAN_MAX_SETS];
    VkDescriptorSet sets[PLAN_MAX_SETS];
    VkDescriptorPool descriptor_pool;
    VkPipelineLayout layout;

    VkShaderModule shader;
    VkShaderModule passthrough;
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
    VkPipeline pipeline;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
} Execution;

/* Is asked after each run whether the same pipeline is to run again, on what it puts in `memory`.
 */
typedef struct Repetition {
    bool (*goes_on)(void *context, Memory *memory);
    void *context;
} Repetition;

/* Runs `code` as the plan says, and leaves what it wrote in `memory`. `repetition` may be NULL. */
bool execution_run(const Device *device, const Plan *plan, VerifyModule code, Memory *memory,
                   const Repetition *repetition, char *reason);

/* The rest is shared by the execution's own files. */

/* Calls a function whose first argument is the device, and fails if that does. */
#define DEVICE_CALL(run, function, ...)                                                            \
    device_check(#function, (run)->device->function((run)->device->handle, __VA_ARGS__),           \
                 (run)->arena)

static inline const ResourceObjects *execution_objects(const Execution *run,
                                                       const Resource *resource)
{
    return &run->objects[resource - run->plan->resources];
}

/* execution.c */
void execution_create_shader(Execution *run, VerifyModule code, VkShaderModule *shader);
void execution_create_pipeline(Execution *run);

/* execution_resources.c */
void execution_create_resources(Execution *run, size_t memory_size);
void execution_upload_images(const Execution *run);
void execution_download_images(const Execution *run);

/* execution_descriptors.c */
void execution_create_descriptors(Execution *run);
void execution_bind_descriptors(const Execution *run, VkPipelineBindPoint point);

/* execution_draw.c */
void execution_create_graphics_pipeline(Execution *run, VkPipelineShaderStageCreateInfo stage);
void execution_draw(const Execution *run);

#endif
