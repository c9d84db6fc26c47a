/* What the suite's Vulkan programs share. Each function ends the program if it fails. */
#ifndef SPVCACHE_TESTS_DRIVER_PROGRAMS_APP_H
#define SPVCACHE_TESTS_DRIVER_PROGRAMS_APP_H

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

#define INFO(Type, type, ...) (&(Type){.sType = VK_STRUCTURE_TYPE_##type, __VA_ARGS__})
#define EXTENSION_CALL(app, name) ((PFN_##name)vkGetDeviceProcAddr((app)->device, #name))
#define require(condition) app_check(condition, #condition)
#define must(call) app_check((call) == VK_SUCCESS, #call)

#define DEPTH_FORMAT VK_FORMAT_D32_SFLOAT
enum { IMAGE_SIDE = 256, PUSH_BYTES = 128 };

typedef struct App {
    VkInstance instance;
    VkDevice device;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;  /* one storage buffer, and push constants for the vertex stage */
    VkRenderPass render_pass; /* clears a depth attachment, and has no other */
    VkPipelineCache cache;    /* null unless the program makes one */
} App;

typedef struct FileBytes {
    void *data; /* the caller's to free */
    size_t size;
} FileBytes;

void app_check(bool holds, const char *text);

/* `extensions` ends with NULL. Closing also waits until the driver has written its disk cache. */
App app_open(uint32_t api_version, const char *const *extensions, const void *features);
void app_close(const App *app);

FileBytes app_read(const char *path); /* empty if there is no such file */
void app_write(const char *path, const void *data, size_t size);

VkShaderModule app_module(const App *app, FileBytes code);

/* For the shaders' one constant. The result points to `value`. */
VkSpecializationInfo app_specialization(const uint32_t *value);

/* Adds the fixed state that `info` lacks. The pipeline writes the depth that passes `test`. */
VkPipeline app_graphics_pipeline(const App *app, VkGraphicsPipelineCreateInfo info,
                                 VkCompareOp test);

#endif
