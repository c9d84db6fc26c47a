/* Does the Vulkan loader's work: opens the layer and links it above the mock driver. */
#ifndef SPVCACHE_TESTS_SUPPORT_MOCK_LOADER_H
#define SPVCACHE_TESTS_SUPPORT_MOCK_LOADER_H

#include "tests/support/mock/driver.h"

#include <vulkan/vk_layer.h>

typedef struct App {
    void *library;
    VkNegotiateLayerInterface layer;
    VkInstance instance;
    VkDevice device;
} App;

/* VK(app, CreateShaderModule)((app)->device, ...) goes through the layer. */
#define VK(app, name) ((PFN_vk##name)app_function(app, "vk" #name))
PFN_vkVoidFunction app_function(const App *app, const char *name);

/* An instance with one device. `features` is the chain of its create info, or NULL. */
App app_start(const char *layer_path, const void *features);
VkResult app_create_device(const App *app, const void *features, VkDevice *device);
void app_end(App *app); /* also unloads the layer */

#endif
