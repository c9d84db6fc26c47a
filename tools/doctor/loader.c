/* This runs in a child that exits at once, so it unloads and destroys nothing. */
#include "tools/doctor/loader.h"

#include "tools/run/manifest.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

enum { MOST_LAYERS = 64 };

/* Neither the layer nor a driver is to leave a file behind. */
static void prepare_quietly(void)
{
    unsetenv("SPVCACHE_LOG");
    unsetenv("SPVCACHE_DUMP");
    unsetenv("SPVCACHE_TALLY");
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    unsetenv("SPVCACHE_DISABLE"); /* has a finding of its own */
}

static int conclude(LoaderVerdict verdict, const char *details)
{
    printf("\n%s\n", details);
    return (int)verdict;
}

int loader_try(const char *library)
{
    prepare_quietly();
    setenv("SPVCACHE", "1", 1);
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
    PFN_vkCreateInstance create =
        loader ? (PFN_vkCreateInstance)dlsym(loader, "vkCreateInstance") : NULL;
    if (!create)
        return conclude(LOADER_ABSENT, dlerror());

    VkInstance instance = VK_NULL_HANDLE;
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VkResult result = create(&info, NULL, &instance);
    if (result == VK_SUCCESS && dlopen(library, RTLD_LAZY | RTLD_NOLOAD))
        return LOADER_LOADED;
    void *layer = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    if (!layer || !dlsym(layer, "vkNegotiateLoaderLayerInterfaceVersion"))
        return conclude(LOADER_UNLOADABLE, dlerror());
    printf("\nvkCreateInstance gave %d\n", result);
    return result == VK_ERROR_INCOMPATIBLE_DRIVER ? LOADER_NO_DRIVER : LOADER_PASSED_OVER;
}

/* The layers of a new instance, from the top. Only a physical device can be asked for them. */
static uint32_t list_active_layers(VkLayerProperties layers[MOST_LAYERS])
{
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!loader)
        return 0;
    PFN_vkCreateInstance create = (PFN_vkCreateInstance)dlsym(loader, "vkCreateInstance");
    PFN_vkEnumeratePhysicalDevices list_devices =
        (PFN_vkEnumeratePhysicalDevices)dlsym(loader, "vkEnumeratePhysicalDevices");
    PFN_vkEnumerateDeviceLayerProperties list_layers =
        (PFN_vkEnumerateDeviceLayerProperties)dlsym(loader, "vkEnumerateDeviceLayerProperties");
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VkInstance instance = VK_NULL_HANDLE;
    VkPhysicalDevice device = VK_NULL_HANDLE;
    uint32_t count = MOST_LAYERS;
    bool listed = create && list_devices && list_layers &&
                  create(&info, NULL, &instance) == VK_SUCCESS &&
                  list_devices(instance, &(uint32_t){1}, &device) >= VK_SUCCESS && device &&
                  list_layers(device, &count, layers) >= VK_SUCCESS;
    return listed ? count : 0;
}

/* Some loaders list Steam's layer for the other word size too, although they cannot load it. */
static bool is_recorder(const char *name)
{
    return strstr(name, "fossilize") && !strstr(name, sizeof(void *) == 8 ? "_32" : "_64");
}

int loader_try_order(void)
{
    prepare_quietly();
    /* It opens its archive only for a device, and none is made here. */
    setenv("ENABLE_VK_LAYER_VALVE_steam_fossilize_1", "1", 1);
    setenv("FOSSILIZE", "1", 1);
    VkLayerProperties layers[MOST_LAYERS];
    uint32_t count = list_active_layers(layers);
    /* A loader that lists a layer twice loads it in its last place. */
    const VkLayerProperties *ours = NULL;
    const VkLayerProperties *recorder = NULL;
    for (const VkLayerProperties *layer = layers; layer < layers + count; layer++) {
        ours = strcmp(layer->layerName, LAYER_NAME) == 0 ? layer : ours;
        recorder = is_recorder(layer->layerName) ? layer : recorder;
    }
    if (!ours || !recorder)
        return LOADER_PASSED_OVER;
    return conclude(recorder < ours ? LOADER_RECORDER_ABOVE : LOADER_RECORDER_BELOW,
                    recorder->layerName);
}
