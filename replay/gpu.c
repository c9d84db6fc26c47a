#include "replay/gpu.h"

#include "replay/parent.h"
#include "replay/refusal.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define LOADER "libvulkan.so.1"
#define EXTENSION_PROPERTIES_2 VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME

enum { MAX_GPUS = 32 };

bool names_have(const char *const *names, uint32_t count, const char *name)
{
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return true;
    return false;
}

static Extensions room_for(uint32_t count)
{
    return (Extensions){parent_checked(calloc(count + 1, sizeof(VkExtensionProperties))), count};
}

static bool is_wanted(const VkInstanceCreateInfo *game, bool enables_all, const char *name)
{
    /* The others are for debugging, or for extensions of devices that no pipeline uses. */
    static const char *const for_pipelines[] = {"VK_KHR_surface", "VK_KHR_device_group_creation",
                                                "VK_KHR_external_memory_capabilities"};
    return strcmp(name, EXTENSION_PROPERTIES_2) == 0 ||
           (enables_all && names_have(for_pipelines, COUNT(for_pipelines), name)) ||
           names_have(game->ppEnabledExtensionNames, game->enabledExtensionCount, name);
}

static Extensions choose_extensions(const Gpu *gpu, const VkInstanceCreateInfo *game,
                                    bool enables_all)
{
    PFN_vkEnumerateInstanceExtensionProperties list =
        GPU_FUNCTION(gpu, vkEnumerateInstanceExtensionProperties);
    enum { MAX_EXTENSIONS = 256 }; /* asking for the count would load every driver once more */
    Extensions offered = room_for(MAX_EXTENSIONS);
    if (list(NULL, &offered.count, offered.items) < 0)
        offered.count = 0;
    Extensions chosen = {offered.items, 0};
    for (uint32_t i = 0; i < offered.count; i++)
        if (is_wanted(game, enables_all, offered.items[i].extensionName))
            chosen.items[chosen.count++] = offered.items[i];
    return chosen;
}

static void create_instance(Gpu *gpu, const VkInstanceCreateInfo *game, bool enables_all)
{
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO};
    if (game->pApplicationInfo)
        application = *game->pApplicationInfo;
    if (application.apiVersion == 0)
        application.apiVersion = enables_all ? VK_MAKE_API_VERSION(0, 1, 4, 0) : VK_API_VERSION_1_0;
    gpu->api_version = application.apiVersion;
    Extensions extensions = gpu->instance_extensions = choose_extensions(gpu, game, enables_all);
    const char **names = parent_checked(calloc(extensions.count + 1, sizeof *names));
    for (uint32_t i = 0; i < extensions.count; i++)
        names[i] = extensions.items[i].extensionName;
    VkInstanceCreateInfo info = {
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application,
        .enabledExtensionCount = extensions.count, .ppEnabledExtensionNames = names};
    VkResult result = GPU_FUNCTION(gpu, vkCreateInstance)(&info, NULL, &gpu->instance);
    free(names);
    if (result != VK_SUCCESS)
        parent_give_up(REPLAY_NO_DEVICE, "no Vulkan driver starts (error %d)", result);
}

static void read_properties(const Gpu *gpu, VkPhysicalDevice physical, GpuProperties *p)
{
#define LINK(type, next) {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type, .pNext = (next)}
    *p = (GpuProperties){
        .core = LINK(PROPERTIES_2, &p->ids),
        .ids = LINK(ID_PROPERTIES, &p->driver),
        .driver = LINK(DRIVER_PROPERTIES, &p->subgroups),
        .subgroups = LINK(SUBGROUP_PROPERTIES, &p->subgroup_sizes),
        .subgroup_sizes = LINK(SUBGROUP_SIZE_CONTROL_PROPERTIES, &p->floats),
        .floats = LINK(FLOAT_CONTROLS_PROPERTIES, &p->multiview),
        .multiview = LINK(MULTIVIEW_PROPERTIES, &p->libraries),
        .libraries = LINK(GRAPHICS_PIPELINE_LIBRARY_PROPERTIES_EXT, &p->ray_tracing),
        .ray_tracing = LINK(RAY_TRACING_PIPELINE_PROPERTIES_KHR, NULL),
    };
#undef LINK
    if (gpu->api_version < VK_API_VERSION_1_1)
        p->driver.pNext = p->subgroups.pNext; /* no extension has that structure */
    PFN_vkGetPhysicalDeviceProperties2KHR get =
        GPU_FUNCTION(gpu, vkGetPhysicalDeviceProperties2KHR);
    if (!get)
        parent_give_up(REPLAY_NO_DEVICE, "the Vulkan driver lacks " EXTENSION_PROPERTIES_2);
    get(physical, &p->core);
}

bool gpu_is_model(const GpuProperties *properties, const ReplayGpu *wanted)
{
    const VkPhysicalDeviceProperties *core = &properties->core.properties;
    return core->vendorID == wanted->vendor_id && core->deviceID == wanted->device_id;
}

static unsigned score_of(const GpuProperties *p, const ReplayGpu *wanted)
{
    static const uint8_t no_uuid[VK_UUID_SIZE];
    static const unsigned ranks[] = {[VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU] = 1,
                                     [VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU] = 2,
                                     [VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU] = 3};
    const VkPhysicalDeviceProperties *core = &p->core.properties;
    bool is_model = gpu_is_model(p, wanted);
    bool is_driver = is_model && p->driver.driverID == wanted->driver_id;
    bool is_card = memcmp(wanted->device_uuid, no_uuid, VK_UUID_SIZE) != 0 &&
                   memcmp(wanted->device_uuid, p->ids.deviceUUID, VK_UUID_SIZE) == 0;
    return 1 + 16 * is_driver + 8 * is_card + 4 * is_model +
           (core->deviceType < COUNT(ranks) ? ranks[core->deviceType] : 0);
}

static void choose_physical(Gpu *gpu, const ReplayGpu *wanted)
{
    VkPhysicalDevice all[MAX_GPUS];
    uint32_t count = MAX_GPUS;
    if (GPU_FUNCTION(gpu, vkEnumeratePhysicalDevices)(gpu->instance, &count, all) < 0 || count == 0)
        parent_give_up(REPLAY_NO_DEVICE, "Vulkan finds no GPU");
    unsigned best = 0;
    for (uint32_t i = 0; i < count; i++) {
        read_properties(gpu, all[i], &gpu->properties);
        unsigned score = score_of(&gpu->properties, wanted);
        if (score > best) {
            best = score;
            gpu->physical = all[i];
        }
    }
    read_properties(gpu, gpu->physical, &gpu->properties);
}

void gpu_open(Gpu *gpu, const VkInstanceCreateInfo *game, bool enables_all, const ReplayGpu *wanted)
{
    void *loader = dlopen(LOADER, RTLD_NOW);
    *gpu = (Gpu){.get_address =
                     loader ? (PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr")
                            : NULL};
    if (!gpu->get_address)
        parent_give_up(REPLAY_NO_DEVICE, "cannot load Vulkan: %s", dlerror());
    create_instance(gpu, game, enables_all);
    choose_physical(gpu, wanted);
    if (gpu->api_version > gpu->properties.core.properties.apiVersion)
        gpu->api_version = gpu->properties.core.properties.apiVersion;
    gpu->get_format_properties = GPU_FUNCTION(gpu, vkGetPhysicalDeviceFormatProperties);

    PFN_vkEnumerateDeviceExtensionProperties list =
        GPU_FUNCTION(gpu, vkEnumerateDeviceExtensionProperties);
    uint32_t count = 0;
    list(gpu->physical, NULL, &count, NULL);
    gpu->extensions = room_for(count);
    list(gpu->physical, NULL, &gpu->extensions.count, gpu->extensions.items);
}

void gpu_close(Gpu *gpu)
{
    GPU_FUNCTION(gpu, vkDestroyInstance)(gpu->instance, NULL);
    free(gpu->instance_extensions.items);
    free(gpu->extensions.items);
}

ReplayDriver gpu_driver(const Gpu *gpu)
{
    const GpuProperties *p = &gpu->properties;
    const VkPhysicalDeviceProperties *core = &p->core.properties;
    ReplayDriver driver = {.vendor_id = core->vendorID,
                           .device_id = core->deviceID,
                           .driver_id = p->driver.driverID,
                           .driver_version = core->driverVersion,
                           .api_version = core->apiVersion};
    memcpy(driver.cache_uuid, core->pipelineCacheUUID, VK_UUID_SIZE);
    memcpy(driver.driver_uuid, p->ids.driverUUID, VK_UUID_SIZE);
    memcpy(driver.device_uuid, p->ids.deviceUUID, VK_UUID_SIZE);
    snprintf(driver.device_name, sizeof driver.device_name, "%s", core->deviceName);
    snprintf(driver.driver_name, sizeof driver.driver_name, "%s", p->driver.driverName);
    snprintf(driver.driver_info, sizeof driver.driver_info, "%s", p->driver.driverInfo);
    return driver;
}
