/* Loads Vulkan and opens a device with every feature that a shader might need. */
#include "tools/verify/device.h"

#include <dlfcn.h>
#include <stdio.h>

enum { MAX_DEVICES = 16, MAX_QUEUE_FAMILIES = 16, MAX_EXTENSIONS = 1024 };

#define ADVICE "lavapipe (mesa-vulkan-drivers) needs no GPU"

typedef struct Extension {
    const char *name;
    size_t features; /* where its struct lies in DeviceFeatures */
    VkStructureType type;
} Extension;

#define EXTENSION(name, member, type)                                                              \
    {                                                                                              \
        name, offsetof(DeviceFeatures, member), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type           \
    }

static const Extension extensions[] = {
    EXTENSION("VK_EXT_transform_feedback", feedback, TRANSFORM_FEEDBACK_FEATURES_EXT),
    EXTENSION("VK_EXT_robustness2", robustness, ROBUSTNESS_2_FEATURES_EXT),
    EXTENSION("VK_KHR_shader_clock", clock, SHADER_CLOCK_FEATURES_KHR),
    EXTENSION("VK_EXT_shader_atomic_float", atomic_float, SHADER_ATOMIC_FLOAT_FEATURES_EXT),
    EXTENSION("VK_EXT_fragment_shader_interlock", interlock,
              FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT),
    EXTENSION("VK_KHR_fragment_shader_barycentric", barycentric,
              FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR),
    EXTENSION("VK_KHR_fragment_shading_rate", shading_rate, FRAGMENT_SHADING_RATE_FEATURES_KHR),
};

static const char *meaning_of(VkResult result)
{
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return "ran out of memory";
    case VK_ERROR_DEVICE_LOST:
        return "lost the device";
    default:
        return "refused it";
    }
}

void device_check(const char *function, VkResult result, Arena *arena)
{
    if (result != VK_SUCCESS)
        FAIL(arena, "the driver %s (vk%s gave %d)", meaning_of(result), function, result);
}

static void load_instance(Device *device, Arena *arena)
{
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!loader)
        FAIL(arena, "no Vulkan loader: %s", dlerror());
    PFN_vkGetInstanceProcAddr find =
        (PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr");
    if (!find)
        FAIL(arena, "libvulkan.so.1 is not a Vulkan loader");
    VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pApplicationName = "spvcache",
        .apiVersion = VK_API_VERSION_1_3,
    };
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
    };
    VkResult result =
        ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&info, NULL, &device->instance);
    if (result != VK_SUCCESS)
        FAIL(arena, "no Vulkan driver (vkCreateInstance gave %d); " ADVICE, result);
#define LOAD(name) device->name = (PFN_vk##name)find(device->instance, "vk" #name);
    DEVICE_FUNCTIONS(LOAD)
#undef LOAD
}

static bool choose_queue_family(Device *device)
{
    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    device->GetPhysicalDeviceQueueFamilyProperties(device->physical, &count, families);
    for (device->queue_family = 0; device->queue_family < count; device->queue_family++)
        if ((families[device->queue_family].queueFlags & wanted) == wanted)
            return true;
    return false;
}

static void choose_device(Device *device, Arena *arena)
{
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (device->EnumeratePhysicalDevices(device->instance, &count, devices) < VK_SUCCESS)
        count = 0;
    for (uint32_t i = 0; i < count; i++) {
        device->physical = devices[i];
        device->GetPhysicalDeviceProperties(devices[i], &device->properties);
        if (device->properties.apiVersion >= VK_API_VERSION_1_2 && choose_queue_family(device))
            return;
    }
    FAIL(arena, "no Vulkan 1.2 device; " ADVICE);
}

static void chain_features(Device *device, void *features, VkStructureType type)
{
    VkBaseOutStructure head = {.sType = type, .pNext = device->features.core.pNext};
    memcpy(features, &head, sizeof head);
    device->features.core.pNext = features;
}

/* Fills in the device's features, and returns how many extensions it put in `names`. */
static uint32_t query_features(Device *device, const char *names[COUNT_OF(extensions)])
{
    DeviceFeatures *features = &device->features;
    features->core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    chain_features(device, &features->v11, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
    chain_features(device, &features->v12, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    if (device->properties.apiVersion >= VK_API_VERSION_1_3)
        chain_features(device, &features->v13,
                       VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);

    VkExtensionProperties offered[MAX_EXTENSIONS];
    uint32_t offered_count = MAX_EXTENSIONS;
    uint32_t count = 0;
    if (device->EnumerateDeviceExtensionProperties(device->physical, NULL, &offered_count,
                                                   offered) < VK_SUCCESS)
        offered_count = 0;
    for (const Extension *at = extensions; at < extensions + COUNT_OF(extensions); at++) {
        for (uint32_t i = 0; i < offered_count; i++) {
            if (strcmp(offered[i].extensionName, at->name) == 0) {
                names[count++] = at->name;
                chain_features(device, (char *)features + at->features, at->type);
                break;
            }
        }
    }
    device->GetPhysicalDeviceFeatures2(device->physical, &features->core);
    return count;
}

static void create_device(Device *device, Arena *arena)
{
    const char *names[COUNT_OF(extensions)];
    uint32_t name_count = query_features(device, names);
    const float priority = 1;
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = device->queue_family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &device->features.core,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = name_count,
        .ppEnabledExtensionNames = names,
    };
    VkResult result = device->CreateDevice(device->physical, &info, NULL, &device->handle);
    device_check("CreateDevice", result, arena);
    device->GetDeviceQueue(device->handle, device->queue_family, 0, &device->queue);
    device->GetPhysicalDeviceMemoryProperties(device->physical, &device->memory);
}

bool device_open(Device *device, char *reason)
{
    Failure failure;
    Arena arena = {.failure = &failure};
    *device = (Device){0};
    if (setjmp(failure.jump)) {
        snprintf(reason, VERIFY_REASON_SIZE, "%s", failure.message);
        return false;
    }
    load_instance(device, &arena);
    choose_device(device, &arena);
    create_device(device, &arena);
    return true;
}
