#include "replay/device.h"

#include "replay/device_features.h"
#include "replay/parent.h"
#include "replay/refusal.h"

#include <stdlib.h>
#include <string.h>

typedef struct Names {
    const char **items;
    uint32_t count;
} Names;

/* Each excludes a newer extension or version. */
static bool is_superseded(const char *name)
{
    static const char *const names[] = {"VK_AMD_negative_viewport_height",
                                        "VK_AMD_shader_fragment_mask",
                                        "VK_EXT_buffer_device_address"};
    return names_have(names, COUNT(names), name);
}

/* Each round enables the extensions whose dependencies the rounds before have met. */
static void choose_all_extensions(Device *device, Names *names)
{
    const Gpu *gpu = &device->gpu;
    abilities_add_versions(&device->abilities, gpu->api_version);
    for (uint32_t before = UINT32_MAX; before != names->count;) {
        before = names->count;
        for (uint32_t i = 0; i < gpu->extensions.count; i++) {
            const char *name = gpu->extensions.items[i].extensionName;
            const char *condition = condition_of_extension(name);
            if (condition && !abilities_meet(&device->abilities, name) && !is_superseded(name) &&
                abilities_meet(&device->abilities, condition)) {
                abilities_add(&device->abilities, name);
                names->items[names->count++] = name;
            }
        }
    }
}

static void choose_extensions(Device *device, const FeatureWishes *wishes, Names *names)
{
    const Gpu *gpu = &device->gpu;
    const VkDeviceCreateInfo *game = wishes->game;
    abilities_add_versions(&device->abilities, gpu->properties.core.properties.apiVersion);
    for (uint32_t i = 0; i < gpu->extensions.count; i++) {
        const char *name = gpu->extensions.items[i].extensionName;
        abilities_add(&device->abilities, name);
        if (names_have(game->ppEnabledExtensionNames, game->enabledExtensionCount, name) ||
            (wishes->cache_control &&
             strcmp(name, VK_EXT_PIPELINE_CREATION_CACHE_CONTROL_EXTENSION_NAME) == 0))
            names->items[names->count++] = name;
    }
}

/* The properties that SPIR-V's capabilities depend on. */
static void add_properties(Abilities *abilities, const GpuProperties *properties)
{
    static const char *const operations[] = {
        "VK_SUBGROUP_FEATURE_BASIC_BIT",          "VK_SUBGROUP_FEATURE_VOTE_BIT",
        "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT",     "VK_SUBGROUP_FEATURE_BALLOT_BIT",
        "VK_SUBGROUP_FEATURE_SHUFFLE_BIT",        "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT",
        "VK_SUBGROUP_FEATURE_CLUSTERED_BIT",      "VK_SUBGROUP_FEATURE_QUAD_BIT",
        "VK_SUBGROUP_FEATURE_PARTITIONED_BIT_NV",
    };
    for (size_t i = 0; i < COUNT(operations); i++)
        if (properties->subgroups.supportedOperations >> i & 1)
            abilities_add(abilities, operations[i]);

    static const char *const controls[] = {"SignedZeroInfNanPreserve", "DenormPreserve",
                                           "DenormFlushToZero", "RoundingModeRTE",
                                           "RoundingModeRTZ"};
    enum { WIDTHS = 3 };
    VkBool32 has[COUNT(controls) * WIDTHS];
    memcpy(has,
           (const char *)&properties->floats + offsetof(VkPhysicalDeviceFloatControlsProperties,
                                                        shaderSignedZeroInfNanPreserveFloat16),
           sizeof has);
    for (size_t i = 0; i < COUNT(has); i++) {
        char name[64];
        snprintf(name, sizeof name, "shader%sFloat%d", controls[i / WIDTHS], 16 << i % WIDTHS);
        if (has[i])
            abilities_add(abilities, name);
    }
}

static void create(Device *device, Names extensions, const void *features)
{
    const Gpu *gpu = &device->gpu;
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &(float){0}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               features,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = extensions.count,
                               .ppEnabledExtensionNames = extensions.items};
    VkResult result =
        GPU_FUNCTION(gpu, vkCreateDevice)(gpu->physical, &info, NULL, &device->handle);
    if (result != VK_SUCCESS)
        parent_give_up(REPLAY_NO_DEVICE, "the driver cannot make a device (error %d)", result);
    device->get_address = GPU_FUNCTION(gpu, vkGetDeviceProcAddr);
}

void device_open(Device *device, const VkInstanceCreateInfo *instance,
                 const VkDeviceCreateInfo *game, const ReplayGpu *wanted, bool is_for_asking)
{
    FeatureWishes wishes = {
        game,
        names_have(game->ppEnabledExtensionNames, game->enabledExtensionCount, EVERY_EXTENSION),
        is_for_asking};
    memset(device, 0, sizeof *device);
    Gpu *gpu = &device->gpu;
    gpu_open(gpu, instance, wishes.enables_all, wanted);
    for (uint32_t i = 0; i < gpu->instance_extensions.count; i++)
        abilities_add(&device->abilities, gpu->instance_extensions.items[i].extensionName);

    Names extensions = {parent_checked(calloc(gpu->extensions.count + 1, sizeof(char *))), 0};
    if (wishes.enables_all)
        choose_all_extensions(device, &extensions);
    else
        choose_extensions(device, &wishes, &extensions);
    VkBaseOutStructure *features = features_choose(gpu, &wishes, &device->abilities);
    add_properties(&device->abilities, &gpu->properties);
    device->can_be_asked = abilities_meet(&device->abilities, "pipelineCreationCacheControl");
    create(device, extensions, features);
    features_free(features);
    free(extensions.items);
}

void device_close(Device *device)
{
    DEVICE_FUNCTION(device, vkDestroyDevice)(device->handle, NULL);
    gpu_close(&device->gpu);
}
